# Ctrl-G replaces the English on the command line with the planned command, and runs nothing.
function __oterminus_plan
    set -l request (commandline | string collect)
    string match -qr '\S' -- $request; or return 0
    # On success the command is the last line, after any warning.
    set -l said (command oterminus --quote-for=fish -- $request 2>&1 </dev/null)
    if test $status -eq 0
        commandline --replace -- $said[-1]
        set -e said[-1]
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
