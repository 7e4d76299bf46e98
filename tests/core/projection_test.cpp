#include "core/projection.h"

#include <QTest>

using namespace repose;

class ProjectionTest : public QObject {
  Q_OBJECT
 private slots:
  void pixelsAndPointsAgree() {
    Eigen::Matrix3d matrix;
    matrix << 360, 4, 200, -3, 365, 260, 0.02, -0.01, 1;
    for (const Projection& projection : {Projection::perspective(matrix), Projection::orthographic(matrix)}) {
      const Eigen::Vector3d point(0.3, -0.7, 1.9);
      const Eigen::Vector2d pixel = projection.project(point);
      QCOMPARE_LT((projection.unproject(pixel, point.z()) - point).norm(), 1e-9);
      QCOMPARE_LT((projection.project(point + 0.4 * projection.lineOfSight(point)) - pixel).norm(), 1e-9);
    }
  }
};

QTEST_GUILESS_MAIN(ProjectionTest)
#include "projection_test.moc"
