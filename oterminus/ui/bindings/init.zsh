# Ctrl-G replaces the English on the command line with the planned command, and runs nothing.
__oterminus_plan() {
    emulate -L zsh
    local said
    local -a lines
    [[ $BUFFER == *[^[:space:]]* ]] || return 0
    # On success the command is the last line, after any warning.
    if said=$(NO_COLOR=1 command oterminus --quote-for=zsh -- "$BUFFER" 2>&1 </dev/null); then
        lines=("${(@f)said}")
        BUFFER=$lines[-1]
        CURSOR=$#BUFFER
        said=${(F)lines[1,-2]}
    fi
    zle -M -- "$said"
}

zle -N __oterminus_plan
bindkey -M emacs '^G' __oterminus_plan
bindkey -M viins '^G' __oterminus_plan
bindkey -M vicmd '^G' __oterminus_plan
