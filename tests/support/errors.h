#pragma once

#include <QString>
#include <functional>

#include "core/error.h"

namespace repose::test {

/// The message of the `Thrown` that `work` throws; empty if it throws nothing.
template <typename Thrown = Error>
QString messageOf(const std::function<void()>& work) {
  try {
    work();
  } catch (const Thrown& error) {
    return QString::fromUtf8(error.what());
  }
  return {};
}

}  // namespace repose::test
