// The steps of the CSV reader that are tuned; see src/csv/tokenizer.cpp and converter.cpp.
#pragma once

#include <trommel/detail/cuda/queue.hpp>

#include "common/csv_batch.hpp"

namespace trommel::cuda {

void guess_strips(const Queue& queue, const csv::Marks& marks);
void scan_maps(const Queue& queue, const csv::Marks& marks);
void correct_strips(const Queue& queue, const csv::Marks& marks);
void scan_counts(const Queue& queue, const csv::Marks& marks);
void list_records(const Queue& queue, const csv::RecordLister& lister);

/// `row_bytes` is the mean.
void convert_rows(const Queue& queue, const csv::Batch& batch, Index row_bytes);

void copy_strings(const Queue& queue, const csv::Batch& batch);
void copy_long_texts(const Queue& queue, const csv::Batch& batch);

}  // namespace trommel::cuda
