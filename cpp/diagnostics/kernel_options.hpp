// The kernels of the diagnostics. Each visits every observed entry.
#pragma once

#include "cpu/kernel_arguments.hpp"

namespace rml::diagnostics {

// Half-octave bins of the mean. The first and last bins are unbounded below and above.
constexpr int kBins = 29, kBinOfTypicalMean = 12;
// For each bin the count and the sums of e, e^2 and mu, where e = (y - mu)^2; then the sums of mu^2 and
// mu^power.
constexpr int kBinnedSums = 4 * kBins + 2;

struct Binned {
  double typical_mean;
};

// A histogram of the full matrix, indexed by the leading bits of each mean as a float. Its sums are integers,
// so they do not depend on the order of accumulation.
constexpr int kFineShift = 17, kFineBins = 1 << (31 - kFineShift);
constexpr double kFixedPointOne = 1 << 16;
enum FineSum { kZeros, kNonzeros, kTotalOfNonzeros, kFineSums };  // the total is in fixed point

// The unit-variance Gaussian negative log-likelihood for rounded or censored data.
struct Coarsened {
  double half_width;  // of the interval around each value; if 0, zeros are left-censored
};

struct RegisteredKernels {
  RegisteredKernel binned, histogram, zero_probability, coarsened;
};

}  // namespace rml::diagnostics
