#!/bin/bash
# Usage: mistakes.sh COMPILER FLAG...
#
# Each mistake below must be a compile error that has the words after it.
set -euo pipefail
mistakes=(
  'sumac::sum(pointer)' 'a pointer has no length'
  'sumac::sum(std::list<int>())' 'must be adjacent'
  'sumac::sum(std::vector<std::string>())' 'takes only numbers'
  'sumac::dot(floats, std::vector<double>())' 'the same element type'
  'sumac::reduce(sumac::sum(), floats, floats)' 'must not be const'
  'sumac::transform_reduce(4, sumac::plus<int>(), [](int64_t) { return 0.5; })' 'add a cast'
  'sumac::transform_reduce(4, std::plus<>(), [](int64_t i) { return i; })' 'has identity()'
  'sumac::transform_reduce(4, sumac::plus<>(), [](int64_t) {})' 'must return a value'
  'sumac::transform_reduce(4, sumac::dot<>(), [](int64_t i) { return i; })' 'gives one value'
  'sumac::transform_reduce(4, sumac::plus<>(), [](int64_t i) { return i; }, pointer)' 'result must point'
  'sumac::transform_reduce(4, sumac::exact_sum<>(), [](int64_t) { return std::array{1., 2.}; })' 'the only one'
  'sumac::for_each(4, [=](int64_t i) { pointer[i] = floats[i]; })' 'not the container'
  'sumac::for_each(sumac::box(4, 4), [](int64_t) {})' 'one index for each loop'
  'sumac::select_if(floats, [](float x) { return x > 0; }, sumac::array(pointer, 4))' 'not an element'
  'sumac::select_if(floats, [](int64_t i) { return i; }, sumac::array(pointer, 4))' 'must return bool'
  'sumac::for_each(4.5, [](int64_t) {})' 'must be integers'
)
errors=$(
  {
    echo '#include <list>'
    echo '#include <sumac/sumac.hpp>'
    for ((i = 0; i < ${#mistakes[@]}; i += 2)); do
      echo "void mistake$i(float *pointer, const std::vector<float> &floats) { ${mistakes[i]}; }"
    done
  } | "$@" -fsyntax-only -ferror-limit=0 -xc++ - 2>&1 | grep 'error:' || true
)
status=0
for ((i = 0; i < ${#mistakes[@]}; i += 2)); do
  grep -qF "${mistakes[i + 1]}" <<<"$errors" && continue
  echo "no error says '${mistakes[i + 1]}' of ${mistakes[i]}"
  status=1
done
exit $status
