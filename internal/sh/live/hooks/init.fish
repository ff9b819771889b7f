# nacre's integration for fish: nacre init fish | source

# The function lets nacre see the last command, and act on this shell once it has finished.
function nacre
    set -l __nacre_status $status
    if not contains -- "$argv[1]" fix do
        command nacre $argv
        return
    end
    set -l __nacre_return (command mktemp); or return
    NACRE_CALLER=fish NACRE_RETURN=$__nacre_return NACRE_LAST_STATUS=$__nacre_status NACRE_HISTORY="1 $history[1]" command nacre $argv
    set __nacre_status $status
    source $__nacre_return
    command rm -f $__nacre_return
    return $__nacre_status
end

function __nacre_write
    set -l line (commandline | string collect); or return
    echo
    set -l command (NACRE_CALLER=fish command nacre do --print --no-stdin -- $line | string collect)
    test -n "$command"; and commandline -r -- $command
    commandline -f repaint
end

if status is-interactive; and test -n "@WRITEKEY@"
    for mode in default insert
        bind --user -M $mode @WRITEKEY@ &>/dev/null; or bind -M $mode @WRITEKEY@ __nacre_write
    end
    set -e mode
end
