! { __nacre_guard; __nacre_install; } 2>/dev/null
