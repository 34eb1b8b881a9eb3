#include "cpu/expansion/tables.hpp"

#include <cmath>
#include <numbers>

#include "cpu/kernel_arguments.hpp"
#include "losses/zero_interpolation.hpp"

namespace rml {
namespace {

struct InterpolationTable {
  InterpolationTable() {
    for (int count = 1; count <= kMaxNodeCount; ++count) {
      double* const t = nodes[count];
      for (int node = 0; node < kMaxLanes; ++node)
        t[node] = (1 - std::cos(std::numbers::pi * (std::min(node, count - 1) + 0.5) / count)) / 2;
      for (int node = 0; node < count; ++node) {
        double* const polynomial = basis[count] + node * kMaxNodeCount;
        polynomial[0] = 1;
        for (int root = 0; root < count; ++root) {
          for (int degree = count - 1; root != node && degree >= 0; --degree) {
            polynomial[degree] = ((degree > 0 ? polynomial[degree - 1] : 0) - t[root] * polynomial[degree]) /
                                 (t[node] - t[root]);
          }
        }
      }
      rules[count] = {t, basis[count]};
    }
  }

  double nodes[kMaxNodeCount + 1][kMaxLanes] = {};
  double basis[kMaxNodeCount + 1][kMaxNodeCount * kMaxNodeCount] = {};
  InterpolationRule rules[kMaxNodeCount + 1] = {};
};

}  // namespace

const InterpolationRule* get_interpolation_rules() {
  static const InterpolationTable table;
  return table.rules;
}

MonomialLayout MonomialTable::get_layout(int rank, int degree_count) {
  if (rank != rank_ || degree_count > degree_count_) build(rank, degree_count);
  return {offsets_.data(), prefix_counts_.data(), multinomials_.data()};
}

void MonomialTable::build(int rank, int degree_count) {
  struct Monomial {
    int last_variable, last_exponent;
    double multinomial;
  };
  rank_ = rank, degree_count_ = degree_count;
  offsets_.assign(1, 0), prefix_counts_.assign(rank, 1), multinomials_.clear();
  std::vector<Monomial> current{{0, 0, 1}};
  for (int degree = 1;; ++degree) {
    for (const Monomial& monomial : current) multinomials_.push_back(monomial.multinomial);
    multinomials_.resize((multinomials_.size() + kMaxLanes - 1) / kMaxLanes * kMaxLanes);
    offsets_.push_back(static_cast<int32_t>(multinomials_.size()));
    if (degree == degree_count) return;
    std::vector<Monomial> next;
    for (int a = 0; a < rank; ++a) {
      for (int32_t n = 0; n < prefix_counts_[(degree - 1) * rank + a]; ++n) {
        const int exponent = current[n].last_variable == a ? current[n].last_exponent + 1 : 1;
        next.push_back({a, exponent, current[n].multinomial * degree / exponent});
      }
      prefix_counts_.push_back(static_cast<int32_t>(next.size()));
    }
    current = std::move(next);
  }
}

}  // namespace rml
