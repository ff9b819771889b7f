# The hooks of the assisted shell for fish. marks.go describes what they say to nacre.
set -g __nacre_dir @DIR@
set -g __nacre_token @TOKEN@
set -g __nacre_id 0
for __nacre_global in __nacre_{wait,shown,go,script} # typed.fish says why they are never erased
    set -g $__nacre_global
end

function __nacre_mark -a kind text
    string match -qr '[%\x00-\x1f]' -- "$text"; and set text (string escape --style=url -- "$text") # which is slow
    builtin printf '\e]6973;%s;%s;%s\a' $__nacre_token $kind "$text" >/dev/tty
end

# Runs nacre's requests until it sends an empty one.
function __nacre_serve -a __nacre_kind __nacre_status
    if not test -O $__nacre_dir/requests
        __nacre_mark L "$__nacre_status;0;$PWD"
        return $__nacre_status
    end
    set -g __nacre_id (math $__nacre_id + 1)
    __nacre_mark $__nacre_kind "$__nacre_status;$__nacre_id;$PWD"
    while read -l __nacre_line <$__nacre_dir/requests
        set -l __nacre_request (string split -m1 ' ' -- $__nacre_line)
        test "$__nacre_request[1]" = $__nacre_id; or continue
        test -n "$__nacre_request[2]"; or break
        begin
            eval $__nacre_request[2]
            builtin printf '\0%s\0' $__nacre_token
        end >$__nacre_dir/replies 2>/dev/null
    end
    return $__nacre_status
end

function __nacre_start --on-event fish_preexec
    __nacre_mark C "$argv[1]"
end

function __nacre_prompt --on-event fish_postexec
    set -l __nacre_status $status
    test -p $__nacre_runtime/$fish_pid.report; and __nacre_mark F
    __nacre_after $__nacre_status
    if set -q __nacre_shown[1]
        string match -q '3.*' $version; or history delete --exact --case-sensitive -- $argv[1]
        __nacre_remember $__nacre_shown
        set -g __nacre_shown
        set -g __nacre_go
        set -g __nacre_script
    end
    string match -qr '^\s*exit\b' -- $argv[1]; and return
    if set -q __nacre_wait[1]; or test $__nacre_status != 0
        set -g __nacre_wait
        __nacre_serve W $__nacre_status
    else
        __nacre_mark D "0;0;$PWD"
    end
end

# A verb is a function whose name has the parentheses, so that its line can be recalled and run again.
for verb in @VERBS@
    function $verb'()' --inherit-variable verb
        set -g __nacre_wait 1
        __nacre_mark V "$verb() $argv"
    end
end
set -e verb

function __nacre_enter
    if not commandline | string match -qr '\(\)|^ ?\?|^exec ' # most lines, which must not be slowed
        __nacre_check
        return
    end
    set -l line (commandline | string collect)
    if string match -qr '^ ?\?(\s|$)' -- "$line"; and not functions -q '?'; and not abbr -q '?'
        set line (string replace '?' 'ASK()' -- $line | string collect)
    end
    if string match -qr '(?sm)\A(?<before>.*?)^(?<space> ?)(?<verb>(?:@VERBPATTERN@)\(\))\s*(?<text>.*)' -- "$line"
        commandline -r -- "$before"
        if test -z "$before"; or commandline --is-valid # or the verb is inside a quote
            test -n "$text"; and set text ' '(string escape -- "$text")
            set line "$before$space'$verb'$text"
        end
        commandline -r -- "$line"
    else if string match -qr '^exec (bash|zsh|fish|\$SHELL)$' -- "$line"
        commandline -r -- (string replace exec ' exec sh $__nacre_dir/again' -- "$line")
    end
    __nacre_check
end

function __nacre_fix_key
    __nacre_mark K (commandline | string collect)
    commandline -r "'FIX()'"
    commandline -f execute
end

function __nacre_carry
    __nacre_serve R $argv
end

# Takes the code to run at the next prompt, the script that it evaluates, and its text for the history.
function __nacre_take -a code script shown
    set -g __nacre_go $code
    set -g __nacre_script $script
    set -g __nacre_wait 1
    set -g __nacre_shown $shown
end

function __nacre_define -a name
    builtin printf '\0'
    __nacre_is_users_function $name; and functions --no-details -- $name
end
function __nacre_names
    builtin -n
    functions -n
end
function __nacre_history -a count
    history --max $count --reverse | string replace -r '^' '1 '
end
function __nacre_quirks
    builtin printf '%s\0' (string join : -- $CDPATH | string collect --allow-empty)
end

function __nacre_install --on-event fish_prompt
    __nacre_bind; or return
    for mode in default insert
        if test -n "@FIXKEY@"; and not bind --user -M $mode @FIXKEY@ &>/dev/null
            bind -M $mode @FIXKEY@ __nacre_fix_key
        end
    end
    __nacre_mark H fish
end
