#pragma once

#include <trommel/array.hpp>
#include <trommel/cast.hpp>
#include <trommel/context.hpp>
#include <trommel/csv.hpp>
#include <trommel/csv_index.hpp>
#include <trommel/error.hpp>
#include <trommel/graph.hpp>
#include <trommel/output_file.hpp>
#include <trommel/rows.hpp>
#include <trommel/select.hpp>
#include <trommel/strings.hpp>
#include <trommel/table.hpp>
#include <trommel/types.hpp>
#include <trommel/version.hpp>
