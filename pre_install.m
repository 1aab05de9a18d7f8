## Called by pkg install.  A function that this Octave already has must not be
## shadowed, so it becomes a method that only gpuArrays reach.

function pre_install (~)

  own_folder = __octave_config_info__ ("fcnfiledir");
  for file = {dir("inst/*.m").name}
    if (! isempty (glob (fullfile (own_folder, "*", file{1}))))
      rename (fullfile ("inst", file{1}),
              fullfile ("inst", "@gpuArray", file{1}));
    endif
  endfor

endfunction
