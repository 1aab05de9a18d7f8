## The layouts of generated kernels, their compilation, and their cache.

%!function yes = has_nvrtc ()
%!  try
%!    __gpu_rehearse__ (true);
%!    yes = true;
%!  catch
%!    yes = false;
%!  end_try_catch
%!  __gpu_rehearse__ (false);
%!endfunction

## How many kernels FCN compiles, with the cache in FOLDER.
%!function count = rehearse (folder, fcn)
%!  usual = getenv ("OCTAVE_GPU_CACHE");
%!  setenv ("OCTAVE_GPU_CACHE", folder);
%!  __gpu_rehearse__ (true);
%!  before = __gpu_counts__ ().compiled;
%!  unwind_protect
%!    fcn ();
%!  unwind_protect_cleanup
%!    __gpu_rehearse__ (false);
%!    setenv ("OCTAVE_GPU_CACHE", usual);
%!  end_unwind_protect
%!  count = __gpu_counts__ ().compiled - before;
%!endfunction

%!function check_layouts (type)
%!  x = random_array ([70, 35, 3], type);
%!  assert_like_host (@(x) permute (x, [2, 3, 1]), {x});
%!  assert_like_host (@(x) x(:, :, 1).' == x(1:35, [1:35, 1:35], 2), {x});
%!  x = cast (round (3 * rand (3000, 7)), strrep (type, "complex ", ""));
%!  for dim = 1:2
%!    assert_like_host (@(x) sum (x, dim), {x});
%!    assert_like_host (@(x) max (x, [], dim), {x}, 0, [], 2);
%!  endfor
%!endfunction

%!function use_every_primitive ()
%!  for type = [float_types(), {"int8", "uint32", "int64", "uint64", "logical"}]
%!    [z, y] = deal (random_array ([5, 1], type{1}), rand (5, 1));
%!    x = gpuArray (z);
%!    gather (((x + x) .* y - x ./ y + y ./ x - (y - x)) .* -x ./ x - abs (x));
%!    gather ((x < x(1)) | (x >= y) & xor (x == y, x != x(2)) | isnan (x));
%!    gather (max (x, x(1)) .^ x(2) + sign (x) .^ y + min (x, x(1)));
%!    gather (sqrt (x) + exp (x) + log (x) + tan (x) + cosh (x) + angle (x));
%!    if (isnumeric (z) && isreal (z))
%!      gather (mod (x, x(1)) + rem (x, x(1)) + round (x) + single (x));
%!      gather (gamma (x) + erf (x) + atan2 (x, y) + log10 (x) + cbrt (x));
%!    endif
%!  endfor
%!  check_layouts ("single");
%!  check_layouts ("uint64");
%!  gather (prod (gpuArray ([1i, 2])));
%!  gather (norm (gpuArray ([1, 2])) + norm (gpuArray ([1i, 2])));
%!endfunction

%!test # transposed operands, and reductions, in each width of element
%! seed_random (1);
%! for type = {"logical", "int16", "single", "double", "complex double"}
%!   check_layouts (type{1});
%! endfor

%!test # reductions with every way of sharing out the work
%! seed_random (2);
%! for sz = {[1, 3e5, 1], [1, 2, 9e4], [1, 37, 999], [1, 5000, 40], ...
%!           [3, 7e4, 1], [3, 5, 4000], [700, 300, 1], [9e4, 3, 1], [33, 65, 9]}
%!   x = round (1000 * randn (sz{1}));
%!   assert_like_host (@(x) sum (x, 2), {x});
%!   assert_like_host (@(x) min (x, [], 2), {x}, 0, [], 2);
%!   assert (gather (vecnorm (gpuArray (x), 2, 2)), sqrt (sumsq (x, 2)));
%! endfor

%!testif ; has_nvrtc ()
%! seed_random (3);
%! assert (rehearse ("/dev/null/none", @use_every_primitive) > 50);

%!testif ; has_nvrtc ()
%! folder = tempname ();
%! x = gpuArray ([1, 2]);
%! gather (x - 7 * x);
%! use = @() assert (gather (x - 7 * x), [-6, -12]);
%! unwind_protect
%!   assert ([rehearse(folder, use), rehearse(folder, use)], [1, 0]);
%!   file = glob (fullfile (folder, "*")){1};
%!   whole = fileread (file);
%!   flipped = whole;
%!   flipped(end - 100) = bitxor (double (whole(end - 100)), 1);
%!   for damaged = {"", whole(1:end-1), flipped, ["0", whole(2:end)]}
%!     stream = fopen (file, "w");
%!     fwrite (stream, damaged{1});
%!     fclose (stream);
%!     assert ([rehearse(folder, use), rehearse(folder, use)], [1, 0]);
%!   endfor
%!   assert (rehearse (fullfile (file, "unwritable"), use), 1);
%! unwind_protect_cleanup
%!   confirm_recursive_rmdir (false, "local");
%!   [~] = rmdir (folder, "s");
%! end_unwind_protect

%!testif ; using_cuda ()
%! ## With no cache on disk, a form is still compiled only once.
%! check_child (0, "OCTAVE_GPU_CACHE=/dev/null/none", ...
%!   "x = gpuArray ([1, 2]); y = gpuArray ([3, 4]);", ...
%!   "others = {@() x .* y - x ./ y, @() sum (x - y), @() abs (x) + 2 * y};", ...
%!   "for k = 1:3, gather (others{k} ()); end", ...
%!   "gather (x + y);", ...
%!   "before = __gpu_counts__ ().compiled;", ...
%!   "for k = 1:3, gather (others{k} ()); gather (x + y); end", ...
%!   "assert (__gpu_counts__ ().compiled, before);");
