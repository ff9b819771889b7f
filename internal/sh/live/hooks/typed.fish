# Checkpoints for typed lines in fish. typed.go describes what is said to nacre.
set -g __nacre_typed @TYPED@
set -g __nacre_runtime @RUNTIME@
set -g __nacre_program @PROGRAM@

# The hooks only ever assign to their globals. Fish 3 reads that table from other threads without a lock, so
# adding or erasing one as a line is entered can crash it.
for __nacre_global in __nacre_{found,context,seen,checked,running,checkpoints,held,style,presets,words}
    set -g $__nacre_global
end

# What comes with fish behaves as the program of that name does.
function __nacre_is_users_function -a name
    functions -q -- $name; or return
    functions --details -- $name | string match -qrv -- "^(embedded:|\Q$__fish_data_dir\E/)"
end

# Looks through a text and the definitions of its commands, which it adds to the context. If something
# there may lose a file, it adds the origin to $__nacre_found.
function __nacre_scan -a text origin
    string match -qr -- @SUSPECT@ $text; and set -a __nacre_found $origin
    string match -qar -- '(?:^|[;|&(\n]|\b(?:and|or|not|begin|if|while|else|time)\s)\s*(?<words>[[:alnum:]][\w.:+-]*+)' $text
    for word in $words
        contains -- $word $__nacre_seen; and continue
        set -a __nacre_seen $word
        set -l definition
        if abbr -q -- $word
            abbr --show | string match -r -- "^abbr .*-- \Q$word\E .*" | read -at definition
            set definition "$definition[-1]"
            set -a __nacre_context a$word\x1f$definition
        else if __nacre_is_users_function $word
            functions --no-details -- $word | read -z definition
            string match -qr -- '(?s)^.{@LONGEST@}' $definition; and set definition ''
            set -a __nacre_context f$word\x1f$definition
            string match -qr -- '(?s)\n(?<definition>.*)' $definition
        else
            continue
        end
        __nacre_scan "$definition" function
    end
end

# Reports whether a line may lose a file, and so is worth starting nacre for.
function __nacre_suspect -a line
    test $__nacre_typed != off; and string match -qr -- '^\S' $line; or return
    set -g __nacre_found
    set -g __nacre_context
    set -g __nacre_seen nacre undo forget end
    __nacre_scan $line line
    set -q __nacre_found[1]; or test $__nacre_typed = unknown
end

# Has nacre take the checkpoint, and prints its reply. Further arguments are added to the context.
function __nacre_before -a __nacre_line
    contains line $__nacre_found; or set -a __nacre_context i
    set -q CDPATH[1]; and set -a __nacre_context c
    for __nacre_name in (string match -ar -- '(?<=\$)[A-Za-z_]\w*' $__nacre_line)
        test (count $$__nacre_name) = 1; and set -a __nacre_context v$__nacre_name\x1f$$__nacre_name
    end
    set -l __nacre_joined ''
    for __nacre_entry in $__nacre_context "w$__nacre_words" $argv[2..]
        set __nacre_joined $__nacre_joined$__nacre_entry\x1e
    end
    # A job of fish's own would be listed, and waited for.
    NACRE_LINE=$__nacre_line NACRE_CONTEXT=$__nacre_joined @SH@ -c '"$@" 2>/dev/null &' sh \
        $__nacre_program shell --checkpoint $__nacre_runtime/$fish_pid fish 2>/dev/null | read -l __nacre_reply
    echo $__nacre_reply
end

# Enter calls this, since fish cannot cancel a line once it has begun to run it.
function __nacre_check
    set -q __nacre_running[1]; and return # it is reading a line for a command
    commandline | read -lz line
    set -g __nacre_checked $line
    __nacre_suspect "$line"; and not commandline --paging-mode; and commandline --is-valid; or return 0
    set line (commandline | string collect)
    commandline -r '' # which is how it stays if Ctrl-C ends this function
    set -l reply (__nacre_before $line m)
    string match -q '*drawn' -- "$reply"; and commandline -f repaint
    if string match -q 'skip*' -- "$reply"
        __nacre_remember $line
    else
        commandline -r -- $line
    end
end

# A line that another key runs gets its checkpoint here, too late to be held.
function __nacre_begin --on-event fish_preexec
    set -g __nacre_running 1
    test "$__nacre_checked" = "$argv[1]"\n -o -p $__nacre_runtime/$fish_pid.report; and return
    __nacre_suspect "$argv[1]"; and set -l reply (__nacre_before $argv[1] n)
end

# Tells nacre, if it is waiting, that the line has ended. Unlike fish, sh can open the pipes in a way
# that never blocks, whatever has become of nacre.
function __nacre_after -a ending
    set -g __nacre_running
    set -g __nacre_checked
    set -l pipes $__nacre_runtime/$fish_pid
    test -p $pipes.report -a -O $__nacre_runtime; or return
    set -l reply (@SH@ -c 'exec 3<>"$0.report" <"$0.report" 3>&-; printf "%s\n" "$@" end 1<>"$0.ended"
        read -r reply || rm -f -- "$0.ended" "$0.report"; printf "%s\n" $reply' $pipes $ending (jobs -p) 2>/dev/null)
    set -ga __nacre_checkpoints $reply[1]
    set -ga __nacre_held $reply[2..]
end

# Puts __nacre_enter in front of the keys that run a line. Fish loads the user's bindings at the first
# prompt, so this comes after that, and after a change of style. It fails if there was nothing to do.
function __nacre_bind
    test "$__nacre_style" = "is $fish_key_bindings"; and return 1
    set -g __nacre_style "is $fish_key_bindings"
    while set -q __nacre_presets[1] # a mode and a key, for each binding that the last style gave
        bind -e -M $__nacre_presets[1..2]
        set -e __nacre_presets[1..2]
    end
    set -l enter \r \n
    string match -q '3.*' $version; or set enter enter ctrl-j ctrl-m
    for mode in default insert
        for key in $enter
            set -l own
            bind --user -M $mode $key 2>/dev/null | read -at own
            contains -- __nacre_enter $own; and continue
            if not set -q own[1]
                bind --preset -M $mode $key 2>/dev/null | read -at own
                set -q own[1]; or continue
                set -ga __nacre_presets $mode $key
            end
            argparse -i preset M= m= -- $own[2..]
            set -q _flag_m; and set _flag_m -m $_flag_m
            set -l then
            for command in $argv[2..]
                # Only fish 4 can mix these with commands, and only that keeps them ahead of keys that it has queued.
                string match -q '3.*' $version; and contains -- $command (bind --function-names); and set command "commandline -f $command"
                set -a then $command
            end
            bind -M $mode $_flag_m $key __nacre_enter $then
            set -e _flag_m
        end
    end
    return 0
end

# Two words for the prompt, unless they mean something already.
if test $__nacre_typed != off; and not type -q undo
    set -ga __nacre_words undo
    function undo --description 'nacre undo'
        NACRE_CHECKPOINTS="$__nacre_checkpoints" $__nacre_program undo $argv
    end
end
if test $__nacre_typed != off; and not type -q forget
    set -ga __nacre_words forget
    function forget --description 'Free what nacre holds of large deletions'
        set -l held $__nacre_held
        set -g __nacre_held
        for id in $held
            $__nacre_program undo --forget --yes $id
        end
        set -q held[1]; and return
        echo @NOTHINGHELD@ >&2
        return 1
    end
end

