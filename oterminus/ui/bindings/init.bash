# Ctrl-G replaces the English on the command line with the planned command, and runs nothing.
__oterminus_plan() {
    local planned
    [[ $READLINE_LINE == *[![:space:]]* ]] || return 0
    planned=$(command oterminus --quote-for=bash -- "$READLINE_LINE") || return 0
    READLINE_LINE=$planned
    READLINE_POINT=${#planned}
}

if [[ $- == *i* ]]; then
    bind -m emacs -x '"\C-g": __oterminus_plan'
    bind -m vi-insert -x '"\C-g": __oterminus_plan'
    bind -m vi-command -x '"\C-g": __oterminus_plan'
fi
