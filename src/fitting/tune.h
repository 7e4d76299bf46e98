#pragma once
#include <cstdlib>
#define TUNE(name, value)                                                  \
  ([] {                                                                    \
    static const double v = getenv(#name) ? atof(getenv(#name)) : (value); \
    return (float)v;                                                       \
  }())
