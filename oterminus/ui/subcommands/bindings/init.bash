# Ctrl-G replaces the English on the command line with the planned command, and runs nothing.
# While the line stays as the key left it, each further press takes the next suggestion.
__oterminus_plan() {
    local planned
    [[ $READLINE_LINE == *[![:space:]]* ]] || return 0
    [[ $READLINE_LINE == "${__oterminus_left-}" ]] || __oterminus_request=$READLINE_LINE __oterminus_pick=0
    if planned=$(command oterminus --quote-for=bash --pick="$__oterminus_pick" -- "$__oterminus_request"); then
        ((__oterminus_pick)) && __oterminus_left=$planned || __oterminus_left=
        __oterminus_pick=$((__oterminus_pick + 1))
    else
        planned=$__oterminus_request __oterminus_left=$__oterminus_request __oterminus_pick=1
    fi
    [[ $READLINE_LINE == "$planned" ]] || READLINE_LINE=$planned READLINE_POINT=${#planned}
}

if [[ $- == *i* ]]; then
    bind -m emacs -x '"\C-g": __oterminus_plan'
    bind -m vi-insert -x '"\C-g": __oterminus_plan'
    bind -m vi-command -x '"\C-g": __oterminus_plan'
fi
