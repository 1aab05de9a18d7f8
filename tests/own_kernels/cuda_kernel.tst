## parallel.gpu.CUDAKernel, with kernels that only show what they are given.

%!function k = idle_kernel (prototype, varargin)
%!  k = parallel.gpu.CUDAKernel (ptx_of ("idle", varargin), prototype);
%!endfunction

%!function k = assigned (k, name, value)
%!  k.(name) = value;
%!endfunction

%!function bytes = bytes_of (x)
%!  bytes = postpad (typecast (x, "uint8"), 8, 0, 2);
%!endfunction

%!testif ; ! using_cuda ()
%! err = error_of (@() idle_kernel ("float *", "u64"));
%! assert (err.identifier, "gpu:no-device");

%!testif ; can_load_kernels ()
%! card = with_card ();
%! k = idle_kernel ("const float *, double2 *z, unsigned n", "u64", "u64", "u32");
%! assert (class (k), "parallel.gpu.CUDAKernel");
%! assert ({k.ThreadBlockSize, k.GridSize, k.SharedMemorySize, k.EntryPoint, ...
%!          k.MaxThreadsPerBlock, k.NumRHSArguments, k.MaxNumLHSArguments},
%!         {[1, 1, 1], [1, 1, 1], 0, "idle", 1024, 3, 1});
%! assert (k.ArgumentTypes, {"in single vector", ...
%!                           "inout double complex vector", "in uint32 scalar"});
%! assert (k.ArgumentTypes{end}, "in uint32 scalar");
%! assert (existsOnGPU (k) && k.existsOnGPU () && ! isempty (k));
%! assert (cellfun (@existsOnGPU, {k}));
%! assert (isprop (k, "GridSize") && ! isprop (k, "Grid"));
%! assert (numel (properties (k)), 8);
%! assert (regexp (evalc ("k"), 'GridSize: 1 1 1\n', "once") > 0);
%! ## Every copy is the same kernel.
%! holder.kernel = k;
%! holder.kernel.ThreadBlockSize = uint64 ([16, 8]);
%! k.GridSize = gpuArray (7);
%! k.GridSize(3) = 2;
%! k.SharedMemorySize += 64;
%! assert ({k.ThreadBlockSize, holder.kernel.GridSize, k.SharedMemorySize},
%!         {[16, 8, 1], [7, 1, 2], 64});
%! assert (feval (@class, k), class (k));

%!testif ; can_load_kernels ()
%! card = with_card ();
%! k = idle_kernel ("");
%! k.ThreadBlockSize = 32;
%! for bad = {0, -1, 1.5, NaN, [], [1, 1, 1, 1], 1i, "a", {1}, 2^31, [1, 65536]}
%!   for name = {"ThreadBlockSize", "GridSize"}
%!     assert_refused (@() assigned (k, name{1}, bad{1}), name{1});
%!   endfor
%! endfor
%! assert_refused (@() assigned (k, "ThreadBlockSize", [64, 32]), "2048 threads");
%! for bad = {-1, 0.5, 2^20, [1, 2], []}
%!   assert_refused (@() assigned (k, "SharedMemorySize", bad{1}), "Shared");
%! endfor
%! assert_refused (@() assigned (k, "EntryPoint", "f"), "cannot be changed");
%! assert_refused (@() assigned (k, "Grid", 1), 'no property "Grid"');
%! assert_refused (@() k{1}, "cannot be indexed");
%! assert ({k.ThreadBlockSize, k.GridSize}, {[32, 1, 1], [1, 1, 1]});
%! feval (k);

%!testif ; can_load_kernels ()  # arrays of kernels
%! card = with_card ();
%! list(1) = idle_kernel ("");
%! list(3) = idle_kernel ("int *", "u64");
%! list(end).GridSize = 5;
%! earlier = list;
%! list(2) = [];
%! list = [[], list, list(1); list(2), list];
%! assert ({size(earlier), size(list), list(2,1).GridSize},
%!         {[1, 3], [2, 3], [5, 1, 1]});
%! assert (! existsOnGPU (earlier(2)));
%! assert (gather (feval (list(2,3), 4)), int32 (4));
%! assert_refused (@() feval (list), "one CUDAKernel");
%! assert_refused (@() list.GridSize, "2x3");
%! fail ("list(2) = 1", "cannot hold double");

%!testif ; can_load_kernels ()  # values are converted as by cast
%! card = with_card ();
%! cases = {"float", "f32", pi, single(pi)
%!          "double", "f64", int8(-3), -3
%!          "double", "f64", gpuArray(single(1)) / 4, 0.25
%!          "int", "u32", 2.5, int32(3)
%!          "unsigned char", "u8", 300, uint8(255)
%!          "char", "u8", "A", int8(65)
%!          "bool", "u8", 7, uint8(1)
%!          "size_t", "u64", intmax("uint64") - 2, intmax("uint64") - 2
%!          "int", "u64", -2, int64(-2)
%!          "long", "u32", -2, int32(-2)
%!          "float2", "b8[8]", 1 - 2i, single([1, -2])
%!          "cuComplex", "b8[8]", 3, single([3, 0])
%!          "short4", "b8[8]", 1:4, int16(1:4)};
%! for each = cases'
%!   shown = showing_kernel (each{1:2});
%!   assert (shown (each{3}), bytes_of (each{4}));
%! endfor

%!testif ; can_load_kernels ()
%! card = with_card ();
%! shown = showing_kernel ("const float *", "u64");
%! g = gpuArray (single (1:9));
%! for x = {[2, 4], int8([2, 4]), 2:2:8, 2 * g, g(2:2:8), (g + 1i) * 2 - 2i}
%!   assert (shown (x{1}), bytes_of (single ([2, 4])));
%! endfor
%! shown = showing_kernel ("const float2 *", "u64");
%! assert (shown (g), bytes_of (single ([1, 0])));
%! assert (shown (5), bytes_of (single ([5, 0])));

%!testif ; can_load_kernels ()  # each pointer that is not const gives a copy
%! card = with_card ();
%! k = idle_kernel ("int *, const int *, float2 *", "u64", "u64", "u64");
%! for x = {magic(3), magic(300), 7, zeros(0, 3), ones(2 * ones (1, 10))}
%!   for place = {@(x) x, @gpuArray}
%!     [a, b] = k.feval (place{1} (int32 (x{1})), [], place{1} (single (x{1})));
%!     assert (isgpuarray (a) && isgpuarray (b));
%!     assert_same (gather (a), int32 (x{1}));
%!     assert (gather (b), complex (single (x{1})));
%!   endfor
%! endfor
%! [~, k] = showing_kernel ("double", "f64");
%! g = gpuArray (ones (1, 8, "uint8"));
%! assert (gather (feval (k, g, 2)), bytes_of (2));
%! assert (gather (g), ones (1, 8, "uint8"));
%! cost = cost_of (@() feval (k, g, 2));
%! assert ([cost.uploads, cost.downloads], [0, 0]);

%!testif ; can_load_kernels ()
%! card = with_card ();
%! k = idle_kernel ("float *, int", "u64", "u32");
%! g = gpuArray (single (1:4));
%! mistakes = {{g}, "takes 2 arguments, not 1"
%!             {g, 1, 1}, "not 3"
%!             {gpuArray(1:4), 1}, "argument 1 is a gpuArray of double"
%!             {gpuArray(single([1i, 2])), 1}, "argument 1 is complex"
%!             {g, 1i}, "argument 2 is complex"
%!             {g, 1:2}, "argument 2 .* 1 element, not 2"
%!             {g, []}, "argument 2 .* not 0"
%!             {speye(2), 1}, "argument 1 must not be sparse"
%!             {gpuArray(speye(2)), 1}, "argument 1 must not be sparse"
%!             {g, {1}}, "argument 2 .* not cell"
%!             {k, 1}, "argument 1 must be a numeric"};
%! for each = mistakes'
%!   assert_error ("gpu:invalid-input", @feval, [{k}, each{1}], each{2});
%! endfor
%! fail ("[a, b] = feval (k, g, 1)", "1 outputs");

%!testif ; can_load_kernels ()  # each kernel has constants of its own
%! card = with_card ();
%! [first, k] = showing_kernel ();
%! [second, other] = showing_kernel ();
%! setConstantMemory (k, "gain", single (1), "table", [3, 4]);
%! other.setConstantMemory ("table", gpuArray (int32 ([5, 6])) + 1);
%! assert ([first(); second()], [bytes_of(3); bytes_of(int32 ([6, 7]))]);
%! setConstantMemory (other, "table", int32 (1));
%! assert (second (), bytes_of (int32 ([1, 7])));
%! mistakes = {{"tab", 1}, 'no variable "tab"; it has table, gain'
%!             {"table", 1:3}, "16 bytes"
%!             {"gain", 1}, "4 bytes"
%!             {"gain", int32(1)}, "not int32"
%!             {"table", sparse(1)}, "sparse"
%!             {"table", {}}, "cell"
%!             {1, 1}, "name"
%!             {"table"}, "pairs"};
%! for each = mistakes'
%!   assert_error ("gpu:invalid-input", @setConstantMemory, [{k}, each{1}],
%!                 each{2});
%! endfor

%!testif ; can_load_kernels ()  # files, with odd names and on the path
%! card = with_card ();
%! ptx = ["\xef\xbb\xbf// caf\xe9\r\n", ...
%!        strrep(ptx_of ("f", {"u64", "f32"}), "\n", "\r\n")];
%! [folder, keeper] = scratch_folder ("it's a \"dir\"", "a $b.ptx", ptx, "a.cu",
%!                                    ["typedef float real; extern \"C\"\r\n", ...
%!                                     "__global__ void f(real *y, real a) {}"]);
%! for files = {"a $b.ptx", "a.cu"; [folder "/a $b.ptx"], [folder "/a.cu"]}'
%!   k = parallel.gpu.CUDAKernel (files{:}, "f");
%!   assert (k.ArgumentTypes, {"inout single vector", "in single scalar"});
%! endfor

%!test
%! ptx = ptx_of ("f", {"u64"});
%! mistakes = {{"none.ptx", "int *"}, 'PTXFILE "none.ptx" was not found'
%!             {ptx, "none.cu"}, 'CUFILE "none.cu" was not found'
%!             {"none.cu"}, "CUFILE"
%!             {ptx}, "needs a CUFILE"
%!             {ptx, 1}, "argument 2"
%!             {ptx, "int *", "f", "g"}, "follow ENTRY"
%!             {ptx, "int *", "g"}, "none of the kernels f"
%!             {ptx, "int *, int"}, "2 parameters"
%!             {ptx, "double"}, "in the PTX it is .u64"
%!             {ptx, "thing *p"}, "thing is not a known"
%!             {"int x;\n", "int *"}, "not PTX"};
%! for each = mistakes'
%!   assert_refused (@() parallel.gpu.CUDAKernel (each{1}{:}), each{2});
%! endfor

%!testif ; can_load_kernels ()  # a workspace with a kernel can be saved
%! card = with_card ();
%! s = struct ("k", idle_kernel (""), "x", 3);
%! [folder, keeper] = scratch_folder ("saved");
%! for format = {"-text", "-binary", "-hdf5"}
%!   save (format{1}, [folder "/s"], "-struct", "s");
%!   loaded = load ([folder "/s"]);
%!   assert (loaded.x, 3);
%!   assert (! existsOnGPU (loaded.k));
%!   assert_error ("gpu:invalid-array", @feval, {loaded.k}, "came from a file");
%! endfor
%! save ("-v7", [folder "/s"], "-struct", "s");
%! evalc ("loaded = load ([folder '/s']);");
%! assert (loaded.x, 3);

%!testif ; can_load_kernels ()  # methods outlast clear, and kernels end quietly
%! output = check_child (0, "",
%!   sprintf ("addpath ('%s', '%s');", fileparts (which ("with_card")),
%!            fileparts (which ("using_cuda"))),
%!   "if (! using_cuda ()) __gpu_stand_in__ (true); endif",
%!   "make = @() parallel.gpu.CUDAKernel (ptx_of ('f', {'u64'}), 'int *');",
%!   "k = make (); clear -f; disp (gather (feval (k, 41)) + feval (@abs, -1));");
%! assert (any (strcmp (strsplit (output, "\n"), "42")), output);

%!testif ; can_load_kernels ()
%! card = with_card ();
%! k = idle_kernel ("");
%! reset (gpuDevice ());
%! assert (! existsOnGPU (k));
%! assert_error ("gpu:invalid-array", @feval, {k}, "reset");
%! feval (idle_kernel (""));

%!function k = first_setter ()
%!  body = "ld.param.b64 %v, [p2];\nld.param.b64 %a, [p1];\nst.b64 [%a], %v;";
%!  k = parallel.gpu.CUDAKernel (ptx_of ("show_value", {"u64", "f64"}, body),
%!                               "double *, double");
%!endfunction

%!function [y, kept] = overwritten (k, y, rounds)
%!  kept = y;
%!  for v = 1:rounds
%!    y = feval (k, y, v);
%!  endfor
%!endfunction

%!testif ; can_load_kernels ()
%! ## An array that its own result replaces is not copied.
%! card = with_card ();
%! k = first_setter ();
%! y = gpuArray ([-1, -2]);
%! overwritten (k, y, 1);
%! before = __gpu_counts__ ().launches;
%! [got, kept] = overwritten (k, y, 5);
%! assert (__gpu_counts__ ().launches - before, 1 + 5);
%! assert (gather ([got; kept; y]), [5, -2; -1, -2; -1, -2]);

%!testif ; can_load_kernels ()
%! ## Whatever else still refers to such an array keeps its values.
%! card = with_card ();
%! k = first_setter ();
%! y = feval (k, gpuArray ([0, 2]), 1);
%! y = feval (k, y, 3) + y;
%! assert (gather (y), [4, 4]);
%! doubled = 2 * y;
%! y = feval (k, y, 5);
%! column = y(:);
%! y = feval (k, y, 6);
%! y = {feval(k, y, 7), y};
%! assert (gather ([doubled; column'; y{1}; y{2}]), [8, 8; 5, 4; 7, 4; 6, 4]);
%! y = y{1};
%! try
%!   y = [feval(k, y, 8), error("stop")];
%! end_try_catch
%! clear k;
%! assert (gather (y), [7, 4]);

%!function y = with_first_of (k, y)
%!  y = feval (k, y, 0);
%!endfunction

%!testif ; can_load_kernels ()
%! ## A solver that is under way sees the finished result.
%! card = with_card ();
%! k = first_setter ();
%! b = gpuArray ([0; 2; 3]);
%! with_first_of (k, b);
%! [x, ~] = gpu_lsqr (@(v, ~) with_first_of (k, v), b + [5; 0; 0], 1e-10, 9);
%! assert (gather (x), gather (b), 1e-12);
