
function __nacre_remember -a command
    if not string match -q '3.*' $version
        history append -- $command
        return
    end
    # Fish 3 can only be given history through its file.
    set -l name fish
    set -q fish_history; and set name $fish_history
    test -n "$name" -a -z "$fish_private_mode"; or return
    history save
    builtin printf '- cmd: %s\n  when: %s\n' (string replace -a \\ \\\\ -- $command | string split \n | string join '\n') (date +%s) >>$__fish_user_data_dir/{$name}_history
    for attempt in (seq 21) # it merges only once in a second
        history merge
        test "$history[1]" = "$command"; and break
        sleep 0.05
    end
end
