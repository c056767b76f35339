# Ctrl-G replaces the English on the command line with the planned command, and runs nothing.
# While the line stays as the key left it, each further press takes the next suggestion.
__oterminus_plan() {
    emulate -L zsh
    typeset -g __oterminus_request __oterminus_left __oterminus_pick
    local said planned
    local -a lines
    [[ $BUFFER == *[^[:space:]]* ]] || return 0
    [[ $BUFFER == "$__oterminus_left" ]] || __oterminus_request=$BUFFER __oterminus_pick=0
    # On success the command is the last line, after any warning.
    if said=$(NO_COLOR=1 command oterminus --quote-for=zsh --pick=$__oterminus_pick \
        -- "$__oterminus_request" 2>&1 </dev/null); then
        lines=("${(@f)said}")
        planned=$lines[-1]
        said=${(F)lines[1,-2]}
        ((__oterminus_pick++)) && __oterminus_left=$planned || __oterminus_left=
    else
        planned=$__oterminus_request __oterminus_left=$__oterminus_request __oterminus_pick=1
    fi
    [[ $BUFFER == "$planned" ]] || BUFFER=$planned CURSOR=$#planned
    zle -M -- "$said"
}

zle -N __oterminus_plan
bindkey -M emacs '^G' __oterminus_plan
bindkey -M viins '^G' __oterminus_plan
bindkey -M vicmd '^G' __oterminus_plan
