## gradient, trapz, polyval and cross.

%!test # gradient, with spacings and with coordinates
%! seed_random (1);
%! for type = float_types ()
%!   v = random_array ([5, 4, 3], type{1});
%!   assert_like_host (@gradient, {v}, 0, 1, 3);
%!   assert_like_host (@gradient, {v, 0.3}, 0, 1, 2);
%!   assert_like_host (@gradient, {v, [1, 2, 4, 9], 0.7, [0, 0.1, 3]}, 0, [], 3);
%!   assert_like_host (@gradient, {v(:,:,1), [1, 2, 4, 9]});
%!   assert_like_host (@gradient, {v(:)});
%!   assert_like_host (@gradient, {v(1:2), [3, 5]});
%! endfor
%! assert_like_host (@gradient, {[1, Inf, 3; NaN, 5, 6]}, 0, 1, 2);

%!test # a large gradient has the same bits, and fuses with the work on it
%! seed_random (22);
%! for x = {randn(131, 127), randn(2, 9001, "single"), randn(31, 2, 301), randn(20001, 1, "single")}
%!   x{1}([1, 40, end]) = [-0, Inf, realmax(class (x{1}))];
%!   for spacing = {{}, {0.3}, {-2}}
%!     assert_like_host (@gradient, [x, spacing{1}], 0, 1, sum (size (x{1}) > 1));
%!   endfor
%! endfor
%! assert_like_host (@(x) gradient (gradient (x + 1)'), {randn(131, 127)});
%! g = gpuArray (randn (131, 127));
%! assert (cost_of (@() hypot (nthargout (1:2, @gradient, g){:})).kernels, 1);

%!test # the forms of gradient that Octave's file takes
%! assert_like_host (@gradient, {int16(magic (4))}, 0, 1, 2);
%! assert_like_host (@gradient, {magic(4), single(2)});
%! assert_like_host (@gradient, {7});
%! assert_like_host (@gradient, {1:4}, 0, 1, 2);
%! assert_like_host (@gradient, {magic(4), 1:4}, 0, 1, 2);
%! assert_like_host (@gradient, {magic(4), 1, 2, 3});

%!test # trapz
%! seed_random (2);
%! for type = {"double", "complex single"}
%!   y = random_array ([6, 5, 2], type{1});
%!   for args = {{y}, {y, 2}, {0.3, y}, {rand(1, 6), y}, {rand(5, 1), y, 2}, ...
%!               {rand(size (y)), y, 3}, {y(1,:)}}
%!     assert_near_host (@trapz, args{1}, 16);
%!   endfor
%! endfor
%! for args = {{3}, {2, 3}, {int8([100, 100, 3])}, {zeros(0, 3)}, {1:3, 1:4}, ...
%!             {1:3, 1}, {1:3, 3}, {[1, Inf, 2]}}
%!   assert_like_host (@trapz, args{1}, 0, 1);
%! endfor

%!test # polyval
%! seed_random (3);
%! x = randn (4, 3);
%! for where = {1, 2, [1, 2]}
%!   assert_like_host (@polyval, {[2, -1, 0.5], x}, 0, where{1});
%!   assert_like_host (@polyval, {single([2; 1i]), x}, 2, where{1});
%! endfor
%! assert_like_host (@polyval, {randn(1, 40), x}, 0, 2);
%! assert_like_host (@polyval, {[2, -1], x, [], [1, 3]}, 0, 2);
%! for args = {{[], x}, {3, x}, {1:3, []}, {magic(3), x}, {1:3, int8(1)}}
%!   assert_like_host (@polyval, args{1});
%! endfor

%!test # cross
%! seed_random (4);
%! for type = float_types ()
%!   x = random_array ([3, 4, 3], type{1});
%!   y = random_array ([3, 4, 3], type{1});
%!   assert_near_host (@cross, {x, y}, 4);
%!   assert_near_host (@cross, {x, y, 3}, 4);
%!   assert_near_host (@cross, {x(:,:,1).', y(:,:,1).'}, 4);
%! endfor
%! for args = {{1:3, single([4, 0, 1])}, {1:3, [1i, 2, 3]}, {int8(1:3), 3:5}, ...
%!             {1:4, 1:4}, {1:3, 1:3, 1}, {ones(3), ones(3, 2)}, ...
%!             {zeros(3, 0), zeros(3, 0)}}
%!   assert_like_host (@cross, args{1});
%! endfor

%!test # each is one kernel
%! g = gpuArray (magic (9));
%! for fcn = {@() trapz (g), @() polyval (1:8, g)}
%!   assert (cost_of (fcn{1}).kernels, 1);
%! endfor

%!test # del2 on an even grid needs no temporary
%! seed_random (21);
%! for x = {randn(4, 9), randn(33, 5, "single"), randn(5, 4, 6), randn(4, 7, 5, "single")}
%!   for spacings = {{}, {0.3}, {-2, 0.7}, {0.1, 0.2, 0.3}}
%!     assert_like_host (@del2, [x, spacings{1}], 0, 1);
%!   endfor
%!   g = gpuArray (x{1});
%!   assert (cost_of (@() del2 (g, 0.3)).peak < 12 * numel (x{1}));
%! endfor
%! for x = {magic(3), 1:9, complex(magic (5), 1), [1, Inf, NaN, 2]' * (1:5)}
%!   assert_like_host (@del2, x, 4);
%! endfor
