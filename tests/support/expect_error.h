#pragma once

#include <QTest>

#include "support/errors.h"

/// Fails the test unless the statement throws an Error whose message contains `words`.
#define EXPECT_ERROR(words, ...)                                                            \
  do {                                                                                      \
    const QString thrownMessage = repose::test::messageOf([&] { (void)(__VA_ARGS__); });    \
    QVERIFY2(thrownMessage.contains(words), qPrintable("The error was: " + thrownMessage)); \
  } while (false)
