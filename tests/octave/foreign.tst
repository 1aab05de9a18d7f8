## Other people's code gives the host's answers, however a gpuArray reaches it.

%!function folder = fixture (name)
%!  folder = in_checkout ("tests", "octave", "foreign", name);
%!endfunction

%!function told = own_class (x)
%!  told = {class(x), isa(x, "single"), isobject(x), isgpuarray(x + 1)};
%!endfunction

%!function y = device_if_odd (k)
%!  y = k;
%!  if (mod (k, 2))
%!    y = gpuArray (k);
%!  endif
%!endfunction

%!test # the user's code sees a gpuArray, also when Octave's code calls it
%! g = gpuArray (single (1));
%! seen = {"gpuArray", false, true, true};
%! assert (own_class (g), seen);
%! assert (cellfun (@class, {g}, "UniformOutput", false), {"gpuArray"});
%! assert (structfun (@class, struct ("a", g), "UniformOutput", false).a,
%!         "gpuArray");
%! assert (eval ("class (g)"), "gpuArray");
%! assert (fzero (@(x) x - isequal (own_class (g), seen), [-1, 3]), 1, 1e-6);
%! assert (fzero (@(x) x - numel (class (g)), [-1, 9]), 8, 1e-6);
%! assert (isa (int8 (g), {"integer", "float", "numeric", "gpuArray", "int8"}),
%!         logical ([1, 0, 1, 1, 0]));
%! assert (! isa (g, "integer") && ! isa (g > 0, "integer"));

%!test # a package that is loaded after the first gpuArray was made
%! gpuArray (1);
%! addpath (fixture ("package"));
%! unwind_protect
%!   for x = {uint8([100, 7]), single(3), [1, 2i], true}
%!     [y, told] = foreign_scale (x{1});
%!     g = gpuArray (x{1});
%!     for given = {g, {g}, struct("a", g), @() g}
%!       [actual, actually_told] = foreign_scale (given{1});
%!       assert_same (gather (actual), y);
%!       assert (actually_told, told);
%!     endfor
%!     assert (isgpuarray (foreign_scale (g)) && foreign_aware (g));
%!   endfor
%! unwind_protect_cleanup
%!   rmpath (fixture ("package"));
%! end_unwind_protect

%!test # solvers whose function returns gpuArrays
%! solvers = {@(c) fzero (@(x) x^2 - c, [0, 2]), ...
%!            @(c) fminbnd (@(x) (x - c) * (x - c), 0, 3), ...
%!            @(c) fminsearch (@(x) abs (x - c), 1), ...
%!            @(c) fminunc (@(x) (x - c) * (x - c), 1), ...
%!            @(c) fsolve (@(x) x * x - c, 1), ...
%!            @(c) quad (@(x) c * x, 0, 1), @(c) quadcc (@(x) c * x, 0, 1), ...
%!            @(c) quadgk (@(x) c * x, 0, 1), @(c) quadv (@(x) c * x, 0, 1), ...
%!            @(c) integral (@(x) c * x, 0, 1), ...
%!            @(c) integral2 (@(x, y) c * x .* y, 0, 1, 0, 1), ...
%!            @(c) ode45 (@(~, y) -c * y, [0, 1], [1; 2]).y, ...
%!            @(c) lsode (@(y, ~) -c * y, [1; 2], [0, 1])};
%! warning ("off", "all", "local");
%! for solve = solvers
%!   for c = {2, single(2)}
%!     assert_same (gather (solve{1} (gpuArray (c{1}))), solve{1} (c{1}));
%!   endfor
%! endfor

%!test # cellfun and arrayfun collect by the class of the elements
%! y = arrayfun (@device_if_odd, 0:3);
%! assert (isgpuarray (y));
%! assert_same (gather (y), [0, 1, 2, 3]);
%! [top, where] = cellfun ("max", {gpuArray(int8 ([1, 5])), int8(7)});
%! assert_same (gather (top), int8 ([5, 7]));
%! assert_same (gather (where), [2, 1]);
%! y = cellfun (@(x) x(2), {1:2, 1}, "ErrorHandler", @(~, x) gpuArray (-x));
%! assert_same (gather (y), [2, -1]);
%! assert (isgpuarray (cellfun (@abs, {gpuArray(1)}, "uni", 0){1}));

%!test # other functions that read containers, or a function's results
%! for c = {2, single(2), int8(2), 2i}
%!   for f = {@(c) bsxfun (@(a, b) a + c * b, [1; 2], 1:3), ...
%!            @(c) bsxfun (@(a, b) a > c * b, [1; 4], 1:3), ...
%!            @(c) isequal ({c, struct("a", c)}, {2, struct("a", 2)}), ...
%!            @(c) structfun (@(v) v + 1, struct ("a", c, "b", 3 * c)), ...
%!            @(c) accumarray ([1; 2; 1], 1:3, [], @(v) c * sum (v)), ...
%!            @(c) char ({real(c) + 65})}
%!     assert_same (gather (f{1} (gpuArray (c{1}))), f{1} (c{1}));
%!   endfor
%! endfor

%!test # cell2mat stays on the device
%! g = gpuArray (single ([1, 2]));
%! before = __gpu_counts__ ().fallbacks;
%! y = cell2mat ({g, g; g, single([3, 4])});
%! assert (isgpuarray (y) && __gpu_counts__ ().fallbacks == before);
%! assert_same (gather (y), single ([1, 2, 1, 2; 1, 2, 3, 4]));

%!testif HAVE_RAPIDJSON
%! for x = {1.5, true, int8(3), [1, 2; 3, 4], [true, false], [], NaN}
%!   for wrap = {@(v) v, @(v) struct ("loss", v), @(v) {1, {v}}, ...
%!               @(v) containers.Map ("a", v, "UniformValues", false)}
%!     assert (jsonencode (wrap{1} (gpuArray (x{1}))), jsonencode (wrap{1} (x{1})));
%!   endfor
%! endfor

%!test # containers.Map
%! map = containers.Map ({"a", "b"}, {gpuArray(1), gpuArray(2)});
%! assert ({map.ValueType, gather(map("b"))}, {"double", 2});
%! map = containers.Map (gpuArray ([3, 4]), {"x", "y"});
%! map(gpuArray (5)) = "z";
%! assert ({map.keys(), map(gpuArray (4)), map.isKey(gpuArray (5))},
%!         {{3, 4, 5}, "y", true});
%! map = containers.Map ();
%! map("g") = gpuArray (1:3);
%! assert (isgpuarray (map("g")));

%!test # validateattributes and inputParser
%! g = gpuArray (single ([1, 2]));
%! for name = {"gpuArray", "numeric", "single"}
%!   validateattributes (g, name, {"positive", "row", "increasing"});
%! endfor
%! assert (error_of (@() validateattributes (-g, {"gpuArray"}, {"positive"})).identifier,
%!         "Octave:expected-positive");
%! error_of (@() validateattributes (g, {"double"}, {}));
%! error_of (@() validateattributes (1, {"gpuArray"}, {}));
%! parser = inputParser ();
%! parser.addRequired ("x", @isgpuarray);
%! parser.parse (g);
%! assert (isgpuarray (parser.Results.x));

%!test # MEX functions and oct-files
%! folder = tempname ();
%! mkdir (folder);
%! unwind_protect
%!   source = @(name) fullfile (fixture ("compiled"), name);
%!   mkoctfile ("--mex", "-O0", "-o", fullfile (folder, "foreign_mex"),
%!              source ("foreign_mex.c"));
%!   mkoctfile ("-O0", "-g0", "-o", fullfile (folder, "foreign_oct"),
%!              source ("foreign_oct.cc"));
%!   addpath (folder);
%!   for x = {[1, 2, 4], 3, uint8([200, 100]), single([1, 2]), [], [1i, 2]}
%!     g = gpuArray (x{1});
%!     assert ([foreign_mex(g), foreign_mex({g})], foreign_mex (x{1}) * [1, 1]);
%!     if (isreal (g))
%!       assert_same (foreign_oct (g), x{1});
%!       assert_same (foreign_oct ({g}), x{1});
%!     endif
%!   endfor
%!   err = error_of (@() foreign_mex (gpuArray (speye (2))));
%!   assert (! isempty (strfind (err.message, "use gather")));
%! unwind_protect_cleanup
%!   rmpath (folder);
%!   clear foreign_mex foreign_oct;
%!   confirm_recursive_rmdir (false, "local");
%!   rmdir (folder, "s");
%! end_unwind_protect

%!testif ; ! isempty (pkg ("list", "image"))
%! x = uint8 (magic (8) * 3);
%! g = gpuArray (x);
%! pkg load image;
%! unwind_protect
%!   for f = {@(v) imresize (v, 0.5), @(v) imresize (0 * v + 100, 0.5), ...
%!            @wiener2, @isgray, @(v) padarray (single (v(1)), [1, 1]), ...
%!            @(v) imerode (v, true (3)), @(v) bwlabeln (v > 90)}
%!     assert_same (gather (f{1} (g)), f{1} (x));
%!   endfor
%!   assert (isgpuarray (imresize (g, 0.5)));
%! unwind_protect_cleanup
%!   pkg unload image;
%! end_unwind_protect

%!test # an object keeps its own end in a file that indexes gpuArrays
%! [folder, keeper] = scratch_folder ("ends", "both_ends.m", ...
%!   ["function y = both_ends (g, o)\n", ...
%!    "y = [gather(g(end)), o(end), (4:6)(end)];\nend\n"]);
%! mkdir ([folder "/@endless"]);
%! texts = {"endless", "o = endless ()\no = class (struct (), 'endless');"
%!          "end", "n = end (~, ~, ~)\nn = Inf;"
%!          "subsref", "n = subsref (~, s)\nn = s.subs{1};"};
%! for method = texts'
%!   id = fopen ([folder "/@endless/" method{1} ".m"], "w");
%!   fputs (id, ["function " method{2} "\n"]);
%!   fclose (id);
%! endfor
%! addpath (folder);
%! assert (both_ends (gpuArray (1:3), endless ()), [3, Inf, 6]);
