## Functions of images, against the image package where it is installed.

%!function x = picture (sz, type)
%!  x = rand (sz);
%!  if (strcmp (type, "logical"))
%!    x = x > 0.4;
%!  elseif (isinteger (cast (0, type)))
%!    x = cast (x * 255 - 100 * (type(1) == "i"), type);
%!  else
%!    x = cast (x, type);
%!  endif
%!endfunction

%!function same (fcn, varargin)
%!  assert_like_host (fcn, varargin, 0, 1);
%!endfunction

%!function near (fcn, varargin)
%!  assert_near_host (fcn, varargin, 50, 1);
%!endfunction

%!test # the package need not be loaded
%! if (load_package ("image"))
%!   pkg unload image;
%! endif
%! x = gpuArray (magic (4));
%! assert (gather (padarray (x(1, :), [0, 2], "symmetric")), [2, 16, 16, 2, 3, 13, 13, 3]);
%! assert (gather (imfilter (x, [0, 0, 1], "circular")), magic (4)(:, [2:4, 1]));
%! assert (gather (imresize (x, 2, "nearest")), kron (magic (4), ones (2)));
%! for method = {"bilinear", "bicubic", "lanczos3"}
%!   assert (gather (imresize (x * 0 + 3, 0.7, method{1})), 3 * ones (3), 1e-14);
%! endfor
%! assert (gather (imrotate (x, 90, "crop")), rot90 (magic (4)));
%! assert (gather (imdilate (x, true (7))), 16 * ones (4));
%! assert (gather (im2uint8 (x / 255)), uint8 (magic (4)));
%! ## NaN is greatest.
%! x = gpuArray ([1, 2, 3; 4, NaN, NaN; 9, NaN, NaN]);
%! assert (gather (medfilt2 (x, "replicate"))([1, 5, 9]), [2, 9, NaN]);

%!test # imgaussfilt
%! seed_random (1);
%! x = rand (9, 7, 2);
%! bell = @(sigma, n) exp (-((-n:n) / sigma) .^ 2 / 2) / sum (exp (-((-n:n) / sigma) .^ 2 / 2));
%! expected = convn (x([1, 1:end, end], [1, 1:end, end], :), bell (0.5, 1)' * bell (0.5, 1), "valid");
%! assert (gather (imgaussfilt (gpuArray (x))), expected, 1e-14);
%! expected = convn (x, bell (2, 4)' * bell (1, 2), "same");
%! assert (gather (imgaussfilt (gpuArray (x), [2, 1], "Padding", 0)), expected, 1e-14);
%! y = imgaussfilt (gpuArray (uint8 ([0, 0, 90, 0])), 1e9, "FilterSize", [1, 3]);
%! assert (gather (y), uint8 ([0, 30, 30, 30]));

%!test # Octave's own conversions
%! seed_random (2);
%! for type = {"uint8", "int16", "single"}
%!   same (@im2double, picture ([5, 4], type{1}));
%!   near (@rgb2gray, picture ([5, 4, 3], type{1}));
%! endfor
%! near (@rgb2gray, rand (5, 4, 3, 2));
%! near (@rgb2gray, rand (5, 3));
%! same (@im2double, uint8 (1:3), "indexed");
%! same (@im2double, int32 (1:3));
%! same (@rgb2gray, rand (4));

%!testif ; load_package ("image")
%! for x = {[NaN, -1, 0, 0.3, 0.5, 1, 2], single([0.1, 0.5]), uint8(0:255), ...
%!          uint16(0:99:65535), int16(-32768:99:32767), [true, false]}
%!   for fcn = {@im2single, @im2uint8, @im2uint16, @im2int16}
%!     same (fcn{1}, x{1});
%!   endfor
%! endfor
%! same (@mat2gray, [NaN, magic(3)(:)']);
%! same (@mat2gray, uint8 (magic (3)), [7, 2]);
%! same (@mat2gray, single ([3, 3]));
%! same (@mat2gray, [true, true]);

%!testif ; load_package ("image")
%! seed_random (3);
%! x = picture ([4, 3, 2], "double");
%! for border = {7, "replicate", "circular", "symmetric", "reflect"}
%!   for side = {"pre", "post", "both"}
%!     same (@padarray, x, [2, 8], border{1}, side{1});
%!   endfor
%!   same (@padarray, x, [1, 0, 3], border{1});
%! endfor
%! for y = {x > 0.5, int16(9 * x), single(x), x + 1i, single(x + 1i)}
%!   same (@padarray, y{1}, [1, 1, 0, 1], 2.6);
%! endfor
%! same (@padarray, x, 0);
%! same (@padarray, x, -1);
%! same (@padarray, 1:3, 1, "reflect");

%!testif ; load_package ("image")
%! seed_random (4);
%! x = picture ([9, 8, 3], "double");
%! for taps = {rand(3, 5), rand(4, 2)}
%!   for border = {0, 2, "replicate", "symmetric", "circular"}
%!     near (@imfilter, x, taps{1}, border{1});
%!     near (@imfilter, x, taps{1}, border{1}, "conv", "full");
%!   endfor
%! endfor
%! for type = {"uint8", "logical"}
%!   same (@imfilter, picture ([9, 8], type{1}), [1, -2; 3, 1] / 4, "replicate");
%! endfor
%! same (@imfilter, x, [Inf, 1, 1]);
%! assert (gather (imfilter (gpuArray (x), ones (1, 1, 3))), convn (x, ones (1, 1, 3), "same"), 1e-14);

%!testif ; load_package ("image")
%! seed_random (5);
%! for type = {"double", "uint8", "int16", "logical"}
%!   x = picture ([13, 11], type{1});
%!   same (@medfilt2, x);
%!   same (@medfilt2, x, [5, 7], "symmetric");
%!   same (@medfilt2, x, [2, 4], 1);
%!   same (@medfilt2, x, logical ([0, 1, 1; 1, 0, 0]));
%!   for fcn = {@imerode, @imdilate}
%!     for part = {"same", "full", "valid"}
%!       same (fcn{1}, x, [1, 0, 0, 1; 1, 1, 0, 0; 0, 1, 0, 0], part{1});
%!       same (fcn{1}, x, true (4, 5), part{1});
%!     endfor
%!   endfor
%!   for fcn = {@imopen, @imclose, @imtophat, @imbothat}
%!     same (fcn{1}, x, strel ("disk", 2, 0));
%!   endfor
%! endfor
%! x = rand (6, 5, 4);
%! same (@imerode, x, ones (3));
%! same (@imdilate, x, ones (3, 3, 3));
%! same (@imdilate, x, rand (3, 2, 3) > 0.5);
%! same (@imerode, [1, NaN, 3, NaN, NaN, NaN, -Inf], [1, 1, 1]);
%! same (@medfilt2, [Inf, -Inf, 1, 2, Inf, 0, -Inf], [1, 3]);
%! ## Later versions take a window that is larger than the image.
%! if (compare_versions (pkg ("list", "image"){1}.version, "2.20.0", "<"))
%!   same (@medfilt2, rand (2));
%! endif
%! same (@imerode, x, [2, 0]);

%!testif ; load_package ("image")
%! seed_random (6);
%! for type = {"double", "single", "uint8", "logical"}
%!   x = picture ([13, 10, 3], type{1});
%!   for method = {"nearest", "bilinear", "bicubic"}
%!     for scale = {2, 0.37, [20, 4], [NaN, 13]}
%!       near (@imresize, x, scale{1}, method{1});
%!     endfor
%!   endfor
%!   near (@imresize, x, 0.5, "Antialiasing", false);
%!   near (@imresize, x, "Scale", [0.5, 1], "Method", "box", "Antialiasing", true);
%! endfor
%! near (@imresize, rand (5) + 1i, 1.5);
%! near (@imresize, rand (5), [1, 1]);
%! same (@imresize, x, -1);

%!testif ; load_package ("image")
%! seed_random (7);
%! for type = {"double", "uint8"}
%!   x = picture ([13, 9, 3], type{1});
%!   for method = {"nearest", "bilinear", "bicubic"}
%!     for angle = [17, -100.3, 90, 180, 270]
%!       assert_near_host (@imrotate, {x, angle, method{1}}, 500, 1);
%!       assert_near_host (@imrotate, {x, angle, method{1}, "crop", 3}, 500, 1);
%!     endfor
%!   endfor
%! endfor
%! same (@imrotate, picture ([8, 6], "logical"), 33);
%! same (@imrotate, x, 10, "nearest", "tight");

%!test # imrotate under MATLAB's internal name, with the size of the result
%! stack = gpuArray (reshape (single (1:60), 4, 5, 3));
%! turn = @images.internal.gpu.imrotate;
%! for frame = {"crop", "loose"}
%!   expected = gather (imrotate (stack, 20, "bilinear", frame{1}));
%!   assert_same (gather (turn (stack, 20, "bilinear", size (expected))),
%!                expected);
%! endfor
%! assert_invalid (turn, {stack, 20, "bilinear"}, {[2, 2], 3}, "SIZE");
