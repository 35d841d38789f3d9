// Tables from no known producer: their clocks and layouts, and the readings that physics refuses.
#include <cmath>
#include <map>

#include "absl/strings/str_format.h"
#include "io/base/json.h"
#include "tests/io/import/table_files.h"

namespace afield {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;

using Tables = TableFiles;

constexpr Vec3 kAlongY{0, 1, 0};

std::string Precisely(double number) { return absl::StrFormat("%.8f", number); }

TEST_F(Tables, ClockIsKnownByItsEpoch) {
  const auto summary = [this](const std::string& name, const std::function<std::string(int)>& time,
                              const std::string& epoch = "") {
    return SummaryOf(ImportAll(
        {.files = {Write("a", name + ",lat,lon\n", [&](int i) { return time(i) + ",10,20"; })},
         .epoch = epoch}));
  };
  const auto counting = [](int64_t first, int64_t step) {
    return [=](int i) { return Cat(first + step * i); };
  };
  // 1 March 2024 is 738,945 days after 1 January 1, and 154,557 after 1 January 1601.
  EXPECT_THAT(summary("timestamp", counting(738'945 * 864'000'000'000, 1'000'000)),
              HasSubstr("1.9 s from 2024-03-01T00:00:00Z"));
  EXPECT_THAT(summary("timestamp", counting(154'557 * 864'000'000'000, 1'000'000)),
              HasSubstr("1.9 s from 2024-03-01T00:00:00Z"));
  EXPECT_THAT(summary("time", [](int i) { return Precisely(45'365.5 + i / 1440.0); }),
              HasSubstr("1140.0 s from 2024-03-14T12:00:00Z"));
  EXPECT_THAT(summary("millisSinceGpsEpoch", counting(1'393'329'618'000, 1000)),
              HasSubstr("19.0 s from 2024-03-01T12:00:00Z"));
  EXPECT_THAT(summary("timestamp", counting(730'987'200, 1)),
              HasSubstr("19.0 s from 2024-03-01T12:00:00Z"));
  EXPECT_THAT(summary("timestamp", counting(730'987'200, 1), "unix"),
              HasSubstr("19.0 s from 1993-03-01T12:00:00Z"));
  EXPECT_THAT(summary("time", [](int i) { return Cat("14/03/2024 12:00:", 10 + i); }),
              HasSubstr("19.0 s from 2024-03-14T12:00:10Z"));
  // Seconds since power-on that happen to be as many as a spreadsheet's days.
  EXPECT_THAT(summary("time", counting(45'365, 1)), ::testing::EndsWith("19.0 s"));
}

TEST_F(Tables, CounterOf32BitsWraps) {
  EXPECT_NEAR(DurationS(ImportAll({{Write("a", "micros,gx,gy,gz\n",
                                          [](int i) {
                                            return Cat((4'294'867'296 + int64_t{10'000} * i) %
                                                           4'294'967'296,
                                                       ",0,0,0.1");
                                          })}})),
              0.19, 1e-9);
}

TEST_F(Tables, ColumnThatMentionsTimeIsTheTimeOnlyIfItRises) {
  EXPECT_NEAR(DurationS(ImportAll({{Write("a", "delta_time_ms,x,y,z\n",
                                          [](int i) { return Cat(11 * i, ",0,0,1.7"); })}})),
              0.209, 1e-9);
  EXPECT_THAT(ImportAll({{Write("a", "delta_time_ms,x,y,z\n",
                                [](int i) { return Cat(11 + i % 2, ",0,0,1.7"); })}})
                  .status,
              FailsWith("is a time"));
}

TEST_F(Tables, ClockInWholeSecondsGivesWayToAFinerOne) {
  const std::string path = Write("a", "Timestamp,Milliseconds,gx,gy,gz\n", [](int i) {
    return Cat("2021-07-30 13:28:5", i / 10, ",", 100 * i, ",0,0,0");
  });
  EXPECT_NEAR(DurationS(ImportAll({{path}})), 1.9, 1e-9);
}

TEST_F(Tables, StampInSecondsAndNanosecondsWinsOverTheTimeOfArrival) {
  const std::string path =
      Write("a", "time,header.stamp.secs,header.stamp.nsecs,gx,gy,gz\n",
            [](int i) { return Cat(0.01 * i, ",", i / 10, ",", i % 10 * 100'000'000, ",0,0,0"); });
  EXPECT_NEAR(DurationS(ImportAll({{path}})), 1.9, 1e-9);
}

TEST_F(Tables, NegativeAccuracyIsNoFix) {
  const Imported import =
      ImportAll({{Write("a", "time,latitude,longitude,horizontalAccuracy\n", [](int i) {
        return Cat(1'700'000'000 + i, i < 2 ? ",11,21,-1" : ",10,20,5");
      })}});
  ASSERT_THAT(import.All<GnssFix>(), SizeIs(18));
  EXPECT_EQ(import.All<GnssFix>()[0].lat_deg, 10);
}

TEST_F(Tables, EveryLayoutOfAPoseGivesThatPose) {
  // A head at (x, 2, 1.7) that has turned a quarter to the left.
  const std::string q = TurnText(kUp, 90);
  const std::map<std::string, std::string> forms = {
      {"sec,pos_x,pos_y,pos_z,x,y,z,w\n", "%,2,1.7," + q},
      {"", q + ",%,2,1.7"},
      {"# 3 x 4\n", "0,-1,0,%,1,0,0,2,0,0,1,1.7"},
      {"# 4 x 4\n", "0,-1,0,%,1,0,0,2,0,0,1,1.7,0,0,0,1"},
      {"# by columns\n", "0,1,0,0,-1,0,0,0,0,0,1,0,%,2,1.7,1"},
      {"t,m00,m01,m02,m03,m10,m11,m12,m13,m20,m21,m22,m23\n", "0,-1,0,%,1,0,0,2,0,0,1,1.7"},
      {"t,M11,M12,M13,M21,M22,M23,M31,M32,M33,M41,M42,M43\n", "0,1,0,-1,0,0,0,0,1,%,2,1.7"},
      {"t,x,y,z,yaw,pitch,roll\n", "%,2,1.7,90,0,0"},
      {"Time,HeadPosition,HeadRotation\n", "(%, 2, 1.7),(" + TurnText(kUp, 90, ", ") + ")"},
      {"Time,Position,Direction\n", "\"[% 2 1.7]\",\"[0 1 0]\""},
      {"t_unity,x_unity,y_unity,z_unity,qx_unity,qy_unity,qz_unity,qw_unity\n", "%,2,1.7," + q}};
  for (const auto& [header, form] : forms) {
    SCOPED_TRACE(header);
    const Imported import = ImportAll({{Write("a", header, [&text = form](int i) {
      return Cat(0.1 * i, ",", std::string(text).replace(text.find('%'), 1, Cat(1 + 0.1 * i)));
    })}});
    EXPECT_NEAR(DurationS(import), 1.9, 1e-9);
    EXPECT_THAT(PosesInWorld(import).back().position_m, IsNear(Vec3{2.9, 2, 1.7}, 1e-9));
    EXPECT_THAT(PosesInWorld(import).back().orientation * kForward, IsNear(kAlongY, 1e-5));
  }
}

TEST_F(Tables, QuaternionBeforeASmallPositionIsNotTakenForTum) {
  const Imported import = ImportAll({{Write(
      "a", "", [](int i) { return Cat(0.05 * i, " ", TurnText(kUp, 20, " "), " 0.1 0.1 0.2"); })}});
  EXPECT_THAT(PosesInWorld(import).back().position_m, IsNear(Vec3{0.1, 0.1, 0.2}, 1e-9));
}

TEST_F(Tables, ArkitsMatrixHasNanosecondsBeforeIt) {
  const Imported import =
      ImportAll({.files = {Write("a", "",
                                 [](int i) {
                                   return Cat(100'000'000'000'000 + int64_t{20'000'000} * i,
                                              " 1 0 0 0 0 1 0 0 0 0 1 ", -0.02 * i);
                                 })},
                 .axes = "opengl"});
  EXPECT_NEAR(DurationS(import), 0.38, 1e-9);
  EXPECT_THAT(PosesInWorld(import).back().position_m, IsNear(kAlongY * 0.38, 1e-9));
}

TEST_F(Tables, VectorsWithBareCommasMayStandBetweenTabs) {
  const std::string path = Write("a", "time\tValid\tHeadPos\tHeadDir\n", [](int i) {
    return Cat(0.1 * i, "\tT\t", 10 * i, ",0.0,170.0\t0.0,0.8,0.6");
  });
  EXPECT_THAT(ImportAll({{path}}).status, FailsWith("--units cm, with --axes unreal"));
  const Pose last =
      PosesInWorld(ImportAll({.files = {path}, .units = "cm", .axes = "unreal"})).back();
  EXPECT_THAT(last.position_m, IsNear(Vec3{0, 1.9, 1.7}, 1e-9));
  EXPECT_THAT(last.orientation * kForward, IsNear(Vec3{0.8, 0, 0.6}, 1e-9));
}

TEST_F(Tables, SensorsNameMayHaveItsChipsAfterIt) {
  const Imported import = ImportAll(
      {{Write("a",
              "timestamp,accelerometer_abc123.x,accelerometer_abc123.y,accelerometer_abc123.z,"
              "gyroscope_abc123.x,"
              "gyroscope_abc123.y,gyroscope_abc123.z,linear_Acceleration.x,linear_Acceleration.y,"
              "linear_Acceleration.z\n",
              [](int i) { return Cat(0.02 * i, ",0.1,0.2,9.8,0,0,0.3,0.01,0.02,0.03"); })}});
  ASSERT_THAT(import.samples, SizeIs(20));
  EXPECT_EQ(import.All<ImuSample>().at(0), (ImuSample{Vec3{0, 0, 0.3}, Vec3{0.1, 0.2, 9.8}}));
}

// A minute of someone who walks round a circle of 5 m at 1 m/s, and faces along it.
class Laps : public TableFiles {
 protected:
  // `yaw` is given their heading in radians, and they nod by `nod`.
  std::string Table(bool has_path, const std::function<double(double)>& yaw, double nod) const {
    const auto row = [&](int i) {
      const double t = 0.05 * i;
      const double heading = t / 5;
      return Cat(
          t, has_path ? Cat(",", 5 * std::sin(heading), ",", -5 * std::cos(heading), ",1.7") : "",
          ",", yaw(heading), ",", nod * std::sin(t), ",0");
    };
    return Write("a", has_path ? "t,x,y,z,yaw,pitch,roll\n" : "t,yaw,pitch,roll\n", row, 1200);
  }
};

TEST_F(Laps, UnwrappedRadiansAreNotTakenForDegrees) {
  const auto as_is = [](double rad) { return rad; };
  EXPECT_THAT(ImportAll({{Table(false, as_is, 0.3)}}).status, FailsWith("unwrapped radians"));
  // It is cut from a longer walk, and the head looks about.
  const auto later = [](double rad) { return rad + 20 * kPi + 0.1 * std::sin(7 * rad); };
  EXPECT_THAT(ImportAll({{Table(true, later, 0.3)}}).status, FailsWith("the path turns"));
  const std::string path = Table(true, as_is, 0);
  EXPECT_THAT(ImportAll({{path}}).status, FailsWith("--angle-unit rad"));
  EXPECT_THAT(
      PosesInWorld(ImportAll({.files = {path}, .angle_unit = "rad"})).back().orientation * kForward,
      IsNear(Vec3{std::cos(11.99), std::sin(11.99), 0}, 1e-3));
}

TEST_F(Laps, OrdinaryDegreesNeedNoOption) {
  const std::function<double(double)> yaws[] = {
      [](double rad) { return Degrees(rad); },
      [](double rad) { return std::remainder(Degrees(rad), 360); },
      [](double rad) { return 40 * std::sin(5 * rad); },
      [](double rad) { return 137 + std::sin(5 * rad); }};
  for (const auto& yaw : yaws) {
    for (const bool has_path : {false, true}) {
      for (const double nod : {0, 2, 15}) {
        EXPECT_THAT(ImportAll({{Table(has_path, yaw, nod)}}).status, IsOk())
            << yaw(1) << " " << nod;
      }
    }
  }
}

TEST_F(Tables, AnglesNeedAnOrderAndAUnit) {
  const std::string path =
      Write("a", "t,x,y,z,rx,ry,rz\n", [](int i) { return Cat(0.1 * i, ",0,0,1.7,0.5,0,1.5"); });
  EXPECT_THAT(ImportAll({{path}}).status, FailsWith("--euler zyx"));
  EXPECT_THAT(ImportAll({.files = {path}, .euler = "zyx"}).status, FailsWith("--angle-unit rad"));
  const auto forward = [&path](const char* order) {
    return PosesInWorld(ImportAll({.files = {path}, .euler = order, .angle_unit = "rad"}))
               .back()
               .orientation *
           kForward;
  };
  EXPECT_THAT(forward("zyx"), IsNear(Vec3{std::cos(1.5), std::sin(1.5), 0}, 1e-9));
  EXPECT_NEAR(forward("xyz").z, std::sin(1.5) * std::sin(0.5), 1e-9);
}

TEST_F(Tables, HeadInCentimetresWithYUpIsRefusedWithBothOptions) {
  const std::string path =
      Write("a", "t,x,y,z\n", [](int i) { return Cat(0.1 * i, ",3,162,-12.7"); });
  EXPECT_THAT(ImportAll({{path}}).status, FailsWith("--units cm"));
  EXPECT_THAT(ImportAll({{path}}).status, FailsWith("--axes unity"));
  EXPECT_THAT(ImportAll({.files = {path}, .axes = "unity"}).status, FailsWith("--units cm"));
  EXPECT_THAT(ImportAll({.files = {path}, .units = "cm"}).status, FailsWith("--axes unity"));
  EXPECT_NEAR(PosesInWorld(ImportAll({.files = {path}, .units = "cm", .axes = "unity"}))
                  .back()
                  .position_m.z,
              1.62, 1e-9);
  EXPECT_THAT(ImportAll({.files = {path}, .units = "m", .axes = "enu"}).status, IsOk());
}

TEST_F(Tables, WalkInMillimetresFromTheOriginIsTooFast) {
  const std::string path =
      Write("a", "t,x,y,z\n", [](int i) { return Cat(0.5 * i, ",", 700 * i, ",0,0"); });
  EXPECT_THAT(ImportAll({{path}}).status, FailsWith("--units mm"));
  EXPECT_THAT(ImportAll({.files = {path}, .units = "mm"}).status, IsOk());
}

TEST_F(Tables, QuaternionWithWFirstIsRefusedWhateverTheCommentSays) {
  for (const char* comment : {"", "# t x y z qx qy qz qw\n"}) {
    const std::string path = Write("a", comment, [](int i) {
      const Quat q = Quat::FromYawPitchRoll(Radians(60 + 3 * i), -0.2);
      return Cat(0.1 * i, " 0 -0.5 1.2 ", q.w, " ", q.x, " ", q.y, " ", q.z);
    });
    EXPECT_THAT(ImportAll({{path}}).status, FailsWith("--quat-order wxyz"));
    EXPECT_NEAR(
        Degrees(Yaw(
            PosesInWorld(ImportAll({.files = {path}, .quat_order = "wxyz"})).back().orientation)),
        117, 1e-3);
  }
}

TEST_F(Tables, CameraInAZUpWorldIsRefusedWithItsAxes) {
  const std::string path = Write("a", "t,x,y,z,qx,qy,qz,qw\n", [](int i) {
    return Cat(0.1 * i, ",0,0,1.5,", TurnText(kForward, -90));
  });
  EXPECT_THAT(ImportAll({{path}}).status, FailsWith("--body-axes camera"));
  EXPECT_THAT(PosesInWorld(ImportAll({.files = {path}, .body_axes = "camera"})).back().orientation *
                  kForward,
              IsNear(kAlongY, 1e-5));
}

TEST_F(Tables, CircleInATiltedCamerasWorldIsLevelledByTheOptionsThatAreNamed) {
  // The camera looks 30 degrees down, and its first frame is the world.
  const Vec3 down{0, std::sqrt(0.75), 0.5};
  const std::string path = Write(
      "a", "",
      [&down](int i) {
        const Vec3 spoke = Cross(down, kForward) * 2;
        const Vec3 place = Quat::FromAxisAngle(down, Radians(10 * i)) * spoke - spoke;
        return Cat(0.5 * i, " ", place.x, " ", place.y, " ", place.z, " ",
                   TurnText(down, 10 * i, " "));
      },
      36);
  EXPECT_THAT(ImportAll({{path}}).status, FailsWith("--axes camera --up=0.000,-0.866,-0.500"));
  const Imported import = ImportAll({.files = {path}, .axes = "camera", .up = "0,-0.866,-0.5"});
  const Pose origin =
      ReadRigIfSound(import.rig, {}).value_or(Rig{}).ForStream("a").real_from_tracker;
  for (const Pose& pose : PosesInWorld(import)) {
    EXPECT_NEAR((origin * pose).position_m.z, 0, 1e-3);
    EXPECT_NEAR(Degrees(Pitch((origin * pose).orientation)), -30, 0.01);
  }
}

TEST_F(Tables, ShortPathOfVisualSlamIsNotTakenAsZUp) {
  const auto with_rise = [this](double rise_m) {
    return ImportAll({{Write(
        "a", "", [=](int i) { return Cat(i, " ", 0.01 * i, " 0 ", rise_m * i, " 0 0 0 1"); })}});
  };
  EXPECT_THAT(with_rise(0.003).status, FailsWith("--axes camera"));
  EXPECT_THAT(with_rise(0).status, IsOk());  // A robot's odometry.
}

TEST_F(Tables, UtmIsNamedWithTheOriginThatBringsItHome) {
  const std::string path = Write("a", "", [](int i) {
    return Cat(1'700'000'000 + i, " ", 500'000 + i, " 1100000 163 0 0 0 1");
  });
  EXPECT_THAT(ImportAll({{path}}).status, FailsWith("UTM"));
  EXPECT_THAT(ImportAll({{path}}).status, FailsWith("[-500000, -1100000, -161.3]"));
  const Value rig =
      ParseJson(
          R"({"afield_rig": 1, "streams": {"a": {"origin": {"position_m": [-500000, -1100000, -161.3]}}}})",
          "rig")
          .value();
  const Imported import = ImportAll({{path}}, rig);
  const Pose origin =
      ReadRigIfSound(import.rig, {}).value_or(Rig{}).ForStream("a").real_from_tracker;
  EXPECT_THAT(origin * PosesInWorld(import).back().position_m, IsNear(Vec3{19, 0, 1.7}, 1e-6));
}

TEST_F(Tables, ImuInOtherUnitsIsRefusedWithTheColumnsThatPass) {
  // It rocks gently about x, so that only gravity shows the gyroscope to be in degrees.
  const std::string path = Write(
      "a", "t,Gyro X,Gyro Y,Gyro Z,Acc X,Acc Y,Acc Z\n",
      [](int i) {
        const double t = 0.02 * i;
        const double roll = 0.1 * std::sin(t);
        return Cat(t, ",", Degrees(0.1 * std::cos(t)), ",0,0,0,", std::sin(roll), ",",
                   std::cos(roll));
      },
      400);
  const std::string columns = "ax=ax[g],ay=ay[g],az=az[g],gx=gx[deg/s],gy=gy[deg/s],gz=gz[deg/s]";
  EXPECT_THAT(ImportAll({{path}}).status, FailsWith(columns));
  const ImuSample first = ImportAll({.files = {path}, .columns = columns}).All<ImuSample>().at(0);
  EXPECT_THAT(first.gyro_radps.value_or(Vec3{}), IsNear(Vec3{0.1, 0, 0}, 1e-6));
  EXPECT_THAT(first.accel_mps2.value_or(Vec3{}), IsNear(kUp * 9.80665, 1e-9));
}

TEST_F(Tables, GyroscopeThatTurnsWhileGravityDoesNotIsInDegrees) {
  const std::string path = Write("a", "t,gx,gy,gz,ax,ay,az\n",
                                 [](int i) { return Cat(0.3 * i, ",-2.3,1.1,1,0,0,9.8"); });
  EXPECT_THAT(ImportAll({{path}}).status, FailsWith("gx[deg/s]"));
}

TEST_F(Tables, MillisecondsSincePowerOnAreNoDateForAnImu) {
  const std::string path = Write("a", "timestamp,ax,ay,az\n",
                                 [](int i) { return Cat(1'279'034'942 + 2 * i, ",0,0,9.8"); });
  EXPECT_NEAR(DurationS(ImportAll({{path}})), 0.038, 1e-9);
}

TEST_F(Tables, AccelerationWithNoGravityIsRefused) {
  const std::string path =
      Write("a", "t,gx,gy,gz,ax,ay,az\n", [](int i) { return Cat(0.1 * i, ",0,0,0.1,0.2,0,0"); });
  EXPECT_THAT(ImportAll({{path}}).status, FailsWith("gravity has been taken out"));
  EXPECT_EQ(ImportAll({.files = {path}, .columns = "ax=-,ay=-,az=-"}).All<ImuSample>().at(0),
            (ImuSample{Vec3{0, 0, 0.1}}));
}

TEST_F(Tables, QuaternionThatChangesItsLengthIsSomethingElse) {
  EXPECT_THAT(ImportAll({{Write("a", "t,qx,qy,qz,qw\n",
                                [](int i) { return Cat(0.1 * i, ",0,0,", i, ",1"); })}})
                  .status,
              FailsWith("hold something else"));
}

TEST_F(Tables, FilesWithNoDateKeepTheirTimesIfThoseOverlap) {
  const std::string head = Write("a", "t,x,y,z\n", [](int i) { return Cat(100 + i, ",0,0,1.7"); });
  const std::string gun = Write(
      "b", "t,x,y,z\n", [](int i) { return Cat(108 + i, ",0,0,1.3"); }, 2);
  EXPECT_THAT(ImportAll({{head, "gun=" + gun}}).TimesS(1), ElementsAre(8, 9));
}

}  // namespace
}  // namespace afield
