# While an interactive fish starts, nacre says how it becomes an assisted one, if it can.
if status is-interactive; and not set -q __nacre_typed; and test -c /dev/fd/0 -a -t 1
    status current-commandline 2>/dev/null | string length -q
    or eval (@PROGRAM@ init fish --assist $fish_pid 2>/dev/null)
end

