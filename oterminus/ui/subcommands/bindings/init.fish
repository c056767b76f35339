# Ctrl-G replaces the English on the command line with the planned command, and runs nothing.
# While the line stays as the key left it, each further press takes the next suggestion.
function __oterminus_plan
    set -l line (commandline | string collect)
    string match -qr '\S' -- $line; or return 0
    if test "$line" != "$__oterminus_left"
        set -g __oterminus_request $line
        set -g __oterminus_pick 0
    end
    # On success the command is the last line, after any warning.
    set -l said (command oterminus --quote-for=fish --pick=$__oterminus_pick -- $__oterminus_request 2>&1 </dev/null)
    if test $status -eq 0
        commandline --replace -- $said[-1]
        set -g __oterminus_left
        test $__oterminus_pick -eq 0; or set -g __oterminus_left $said[-1]
        set -g __oterminus_pick (math $__oterminus_pick + 1)
        set -e said[-1]
    else
        test "$line" = "$__oterminus_request"; or commandline --replace -- $__oterminus_request
        set -g __oterminus_left $__oterminus_request
        set -g __oterminus_pick 1
    end
    if set -q said[1]
        printf '\n%s' $said
        # A repaint starts as many lines up as the prompt is tall.
        string repeat -N -n (count (fish_prompt)) \n
    end
    commandline -f repaint
end

bind \cg __oterminus_plan
bind -M insert \cg __oterminus_plan
