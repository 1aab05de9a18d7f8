## Whether the tests are running under compute-sanitizer (scripts/sanitize), or
## under one TOOL of it.

function yes = is_sanitized (tool = "")
  running = getenv ("GPU_TEST_SANITIZER");
  yes = ! isempty (running) && (isempty (tool) || strcmp (running, tool));
endfunction
