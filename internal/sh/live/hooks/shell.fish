# The hooks of the assisted shell for fish. marks.go describes what they say to nacre.
set -g __nacre_dir @DIR@
set -g __nacre_token @TOKEN@
set -g __nacre_id 0

function __nacre_mark -a kind text
    builtin printf '\e]6973;%s;%s;%s\a' $__nacre_token $kind (string escape --style=url -- "$text") >/dev/tty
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
    if set -q __nacre_shown
        string match -q '3.*' $version; or history delete --exact --case-sensitive -- $argv[1]
        __nacre_remember $__nacre_shown
        set -e __nacre_shown __nacre_go __nacre_script
    end
    string match -qr '^\s*exit\b' -- $argv[1]; and return
    if set -q __nacre_wait; or test $__nacre_status != 0
        set -e __nacre_wait
        __nacre_serve W $__nacre_status
    else
        __nacre_mark D "0;0;$PWD"
    end
end

# A verb is a function whose name has the parentheses, so that its line can be recalled and run again.
for verb in @VERBS@
    function $verb'()' --inherit-variable verb
        set -g __nacre_wait
        __nacre_mark V "$verb() $argv"
    end
end
set -e verb

function __nacre_rewrite
    set -l line (commandline | string collect)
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
    set -g __nacre_wait
    set -g __nacre_shown $shown
end

function __nacre_define -a name
    builtin printf '\0'
    functions -q -- $name; or return
    # What comes with fish behaves as the program of that name does.
    string match -qr -- '^(embedded:|'(string escape --style=regex -- "$__fish_data_dir")'/)' (functions --details -- $name); or functions --no-details -- $name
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

# Fish loads the user's bindings at the first prompt, so these come after that, and after a change of style.
function __nacre_install --on-event fish_prompt
    test "$__nacre_style" = "is $fish_key_bindings"; and return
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
            contains -- __nacre_rewrite $own; and continue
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
            bind -M $mode $_flag_m $key __nacre_rewrite $then
            set -e _flag_m
        end
        if test -n "@FIXKEY@"; and not bind --user -M $mode @FIXKEY@ &>/dev/null
            bind -M $mode @FIXKEY@ __nacre_fix_key
        end
    end
    __nacre_mark H fish
end
