## Functions of the bits of numbers, and of whole numbers, against the host.

%!test # bitshift loses the bits that leave the class
%! seed_random (1);
%! for type = {"double", "single", "int8", "uint16", "int64", "uint64"}
%!   x = cast (randn (102, 1) .* 2 .^ (60 * rand (102, 1)), type{1});
%!   assert_like_host (@bitshift, {x, (-31:70)'});
%! endfor
%! assert_like_host (@bitshift, {[10, -10; 3, 0], -1}, 0, 1);
%! assert_same (gather (bitshift (gpuArray (uint8 (255)), [-32, -64, -999])),
%!              uint8 ([0, 0, 0]));
%! for args = {{1, 0.5}, {true, 1}, {[1, 2], [1; 2]}}
%!   assert_like_host (@bitshift, args{1});
%! endfor

%!test # bitwise operations on floating-point and logical values
%! x = [0, 5, 5.5, -3, 2^52 + 1];
%! assert_like_host (@bitand, {x, 7});
%! assert_like_host (@bitor, {single(x), x > 0});
%! assert_like_host (@bitxor, {x > 0, x > 5});
%! assert_left_to_host (@bitand, {1i, 1});

%!test # single bits
%! for x = {[0, 5, 255], uint16([0, 5, 65535])}
%!   assert_like_host (@bitcmp, x);
%!   assert_like_host (@bitcmp, [x, {4}]);
%!   assert_like_host (@bitget, [x, {[1, 3, 8]}]);
%!   assert_like_host (@bitset, [x, {2, [1, 1, 0]}]);
%! endfor
%! assert_like_host (@bitcmp, {true});
%! assert_like_host (@bitcmp, {uint8(1), 9});
%! assert_like_host (@bitget, {1, 0});

%!test # gcd, lcm and idivide
%! [a, b] = deal ([0, -4, 6, 0, 120, 2^70], [0, 6, -4, -3, 84, 3 * 2^65]);
%! assert_like_host (@gcd, {a, b, 12});
%! assert_like_host (@gcd, {int8([a, -128]), [b, 6]});
%! assert_like_host (@gcd, {intmax("uint64"), uint64([3, 2, 641])});
%! assert_like_host (@lcm, {a(1:5), b(1:5)});
%! assert_like_host (@gcd, {[1, 1.5], 2});
%! assert_like_host (@gcd, {Inf, 2});
%! for way = {"fix", "floor", "ceil", "round"}
%!   assert_like_host (@idivide, {int32([-7, 7, 8]), int32([2, -2, 3]), way{1}});
%! endfor

%!test # exponents
%! for type = {"double", "single"}
%!   x = [0, 1, -3, 0.1, realmax(type{1}), realmin(type{1}) / 8, Inf, NaN];
%!   assert_like_host (@eps, {x});
%!   assert_same (on_device (@eps, 1, complex (x, 40)), eps (x));
%!   assert_like_host (@log2, {x}, 0, 1, 2);
%!   assert_like_host (@signbit, {-x(1:end-1)});
%! endfor
%! assert_like_host (@log2, {[3 + 4i, 0, 0.5i]}, 4, 1, 2);
%! assert_like_host (@nextpow2, {[0, 1, 100, 128, -129, 0.3, Inf, NaN]});
%! assert_like_host (@pow2, {[-1074, -1, 0.5, 1024]}, 2);
%! assert_like_host (@pow2, {[3, 0.25, -1], [1.5, 1025, -1074]}, 2);
%! assert_like_host (@isna, {[NA, NaN, 1]});
%! assert_like_host (@isna, {single(complex ([NA, NaN, 1], [0, 0, NA]))});
%! assert_like_host (@eps, {int8(1)});

%!test # typecast
%! x = [1, -2.5, pi, Inf];
%! for given = {x, x', reshape(x, 2, 2), [], zeros(0, 1), x + 1i, int8(x), x > 0}
%!   for type = {"uint8", "int32", "double", "single complex", "logical", "none"}
%!     assert_like_host (@typecast, [given, type]);
%!   endfor
%! endfor
%! assert_like_host (@swapbytes, {uint16([1, 2; 3, 4])});
%! g = gpuArray (x);
%! y = typecast (g, "uint64");
%! y(1) = 0;
%! assert_same (gather (g), x);
