function __nacre_enter
    __nacre_check
end

function __nacre_prompt --on-event fish_postexec
    __nacre_after $status
end

function __nacre_install --on-event fish_prompt
    __nacre_bind
end
