#pragma once

#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <optional>
#include <type_traits>
#include <utility>

namespace kenning {

inline size_t threadCount() { return static_cast<size_t>(tbb::this_task_arena::max_concurrency()); }

/// Calls `work(begin, end)` on every thread for consecutive runs of `size` items out of `count`.
template <class Work>
void forEachRun(size_t count, size_t size, const Work& work) {
  tbb::parallel_for(size_t{0}, (count + size - 1) / size,
                    [&](size_t run) { work(run * size, std::min(count, (run + 1) * size)); });
}

/// Takes items from `next` until it gives none, runs `work` on them in parallel, and hands the results to
/// `consume` in order. Only a few items exist at once.
template <class Next, class Work, class Consume>
void runPipeline(const Next& next, const Work& work, const Consume& consume) {
  using Item = std::invoke_result_t<Next>;
  using Result = std::invoke_result_t<Work, typename Item::value_type&>;
  const auto read = [&](tbb::flow_control& flow) {
    Item item = next();
    if (!item) flow.stop();
    return item;
  };
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): an empty item stops the flow
  const auto transform = [&](Item item) { return work(*item); };
  tbb::parallel_pipeline(2 * threadCount() + 2,
                         tbb::make_filter<void, Item>(tbb::filter_mode::serial_in_order, read) &
                             tbb::make_filter<Item, Result>(tbb::filter_mode::parallel, transform) &
                             tbb::make_filter<Result, void>(tbb::filter_mode::serial_in_order,
                                                            [&](Result result) { consume(result); }));
}

/// As `forEachRun`, and hands each run's result to `consume` in order.
template <class Work, class Consume>
void forEachRunInOrder(size_t count, size_t size, const Work& work, const Consume& consume) {
  size_t next = 0;
  runPipeline([&] { return next < count ? std::optional(std::exchange(next, next + size)) : std::nullopt; },
              [&](size_t first) { return work(first, std::min(count, first + size)); }, consume);
}

}  // namespace kenning
