#pragma once

#include <trommel/table.hpp>

namespace trommel::cli {

/// A cell as the preview and JSON show it.
struct CellText {
  std::string text;
  bool is_string = false;  // in JSON
};

/// `column` is in host memory.
CellText cell_text(const Column& column, Index row);

}  // namespace trommel::cli
