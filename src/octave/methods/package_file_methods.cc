// Files for images and signals that are array code, and so run on the device as they are. Most come
// from the image and signal packages, which must then be loaded.
#include "octave/interpreter/functions.h"
#include "octave/methods/listed_methods.h"

namespace gpu {

namespace {

// The arguments after the first `arrays` are sizes and options, which steer the file from the host.
template <int arrays>
octave_value_list run_package_file(call &self, arguments args, int nargout) {
  // Octave's own error then says which package to load.
  self.decline_unless(find_function(self.function()).is_defined());
  octave_value_list given = args;
  for (int i = 0; i < args.length(); i++) {
    self.decline_unless(!args(i).issparse());
    if (i >= arrays)
      given(i) = self.host_value(args(i));
  }
  return run_octave_code(self, given, nargout);
}

// The file folds longer vectors one element at a time.
octave_value_list cconv_without_folding(call &self, arguments args, int nargout) {
  self.decline_unless(args.length() == 2 ||
                      self.whole_number(args(2)) >= std::max(args(0).numel(), args(1).numel()));
  return run_package_file<2>(self, args, nargout);
}

// Without outputs, these draw.
octave_value_list run_unless_drawing(call &self, arguments args, int nargout) {
  self.decline_unless(nargout > 0);
  return run_package_file<1>(self, args, nargout);
}

const method_table package_file_methods{
    // Measures of images.
    {"corr2", run_package_file<2>, 2, 2},
    {"imhist", run_unless_drawing, 1, 2, 2},
    {"immse", run_package_file<2>, 2, 2},
    {"mean2", run_package_file<1>, 1, 1},
    {"normxcorr2", run_package_file<2>, 2, 2},
    {"psnr", run_package_file<3>, 2, 3, 2},
    {"std2", run_package_file<1>, 1, 1},
    {"stretchlim", run_package_file<1>, 1, 2},
    // Intensities and colours.
    {"gray2ind", run_package_file<1>, 1, 2, 2},
    {"histeq", run_package_file<1>, 1, 2},
    {"hsv2rgb", run_package_file<1>, 1, 1},
    {"im2bw", run_unless_drawing, 1, 2},
    {"imabsdiff", run_package_file<2>, 2, 3},
    {"imadjust", run_package_file<1>, 1, 4},
    {"imcast", run_package_file<1>, 2, 2},
    {"imcomplement", run_package_file<1>, 1, 1},
    {"imlincomb", run_package_file<any_number>, 2, any_number},
    {"imnoise", run_package_file<1>, 2, 4},
    {"ind2rgb", run_package_file<1>, 2, 2},
    {"rgb2hsv", run_package_file<1>, 1, 1},
    {"rgb2ycbcr", run_package_file<1>, 1, 2},
    {"ycbcr2rgb", run_package_file<1>, 1, 2},
    // What those ask about an image.
    {"iscolormap", run_package_file<1>, 1, 1},
    {"isgray", run_package_file<1>, 1, 1},
    {"isrgb", run_package_file<1>, 1, 1},
    {"getrangefromclass", run_package_file<1>, 1, 1},
    // Filters and transforms of images.
    {"deconvwnr", run_package_file<3>, 2, 3},
    {"im2col", run_package_file<1>, 2, 4},
    {"imcrop", run_package_file<1>, 2, 2},
    {"imgradient", run_package_file<2>, 1, 2, 2},
    {"imgradientxy", run_package_file<1>, 1, 2, 2},
    {"imsharpen", run_package_file<1>, 1, 7},
    {"integralImage", run_package_file<1>, 1, 2},
    {"otf2psf", run_package_file<1>, 1, 2},
    {"psf2otf", run_package_file<1>, 1, 2},
    {"wiener2", run_package_file<1>, 1, 3, 2},
    // These stand in for compiled code, and need no package.
    {"bwdist", composed_unless_users, 1, 2},
    {"bwlabel", composed_unless_users, 1, 2, 2},
    {"db2mag", composed_unless_users, 1, 1},
    {"imfill", composed_unless_users, 2, 3},
    {"imregionalmax", composed_unless_users, 1, 2},
    {"imregionalmin", composed_unless_users, 1, 2},
    {"mag2db", composed_unless_users, 1, 1},
    {"medfilt1", composed_unless_users, 1, 6},
    {"sosfilt", composed_unless_users, 2, 2},
    // Signals.
    {"buffer", run_package_file<1>, 2, 4},
    {"cconv", cconv_without_folding, 2, 3},
    {"chirp", run_package_file<1>, 1, 6},
    {"czt", run_package_file<1>, 1, 4},
    {"db2pow", run_package_file<1>, 1, 1},
    {"dct", run_package_file<1>, 1, 2},
    {"dct2", run_package_file<1>, 1, 3},
    {"decimate", run_package_file<1>, 2, 4},
    {"downsample", run_package_file<1>, 2, 3},
    {"idct", run_package_file<1>, 1, 2},
    {"idct2", run_package_file<1>, 1, 3},
    {"peak2peak", run_package_file<1>, 1, 2},
    {"peak2rms", run_package_file<1>, 1, 2},
    {"periodogram", run_unless_drawing, 1, 5, 2},
    {"pow2db", run_package_file<1>, 1, 1},
    {"resample", run_package_file<1>, 3, 4, 2},
    {"rssq", run_package_file<1>, 1, 2},
    {"sawtooth", run_package_file<1>, 1, 2},
    {"sgolayfilt", run_package_file<1>, 1, 5},
    {"square", run_package_file<1>, 1, 2},
    {"upsample", run_package_file<1>, 2, 3},
    {"xcov", run_package_file<2>, 1, 4},
    {"xcorr2", run_package_file<2>, 1, 3},
};

} // namespace

} // namespace gpu
