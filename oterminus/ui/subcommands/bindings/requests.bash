
# The words of a request are completed as paths.
__oterminus_complete() {
    local word
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        case $word in
            -*) ;;
            SUBCOMMANDS) break ;;
            *) return 0 ;;
        esac
    done
    _oterminus "$@"
}
complete -F __oterminus_complete -o bashdefault -o default oterminus
