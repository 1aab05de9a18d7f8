## Whether the tests are running under compute-sanitizer (scripts/sanitize).

function yes = is_sanitized ()
  yes = ! isempty (getenv ("GPU_TEST_SANITIZER"));
endfunction
