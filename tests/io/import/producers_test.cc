// Tables as known programs write them. Each is synthetic, in the layout of real files, and each
// expected value follows from the producer's own conventions.
#include "tests/io/import/table_files.h"

namespace afield {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Optional;
using ::testing::SizeIs;

using Producers = TableFiles;

constexpr Vec3 kNorth{0, 1, 0};
constexpr double kG = 9.80665;

void ExpectImu(const Imported& import, size_t count, double duration_s, Vec3 gyro_radps,
               Vec3 accel_mps2) {
  EXPECT_NEAR(DurationS(import), duration_s, 1e-6);
  ImuSample last;
  size_t gyros = 0;
  for (const ImuSample& imu : import.All<ImuSample>()) {
    gyros += imu.gyro_radps ? 1U : 0U;
    if (imu.gyro_radps) last.gyro_radps = imu.gyro_radps;
    if (imu.accel_mps2) last.accel_mps2 = imu.accel_mps2;
  }
  EXPECT_EQ(gyros, count);
  EXPECT_THAT(last.gyro_radps, Optional(IsNear(gyro_radps, 1e-9)));
  EXPECT_THAT(last.accel_mps2, Optional(IsNear(accel_mps2, 1e-9)));
  EXPECT_THAT(import.All<PoseSample>(), SizeIs(0));
  EXPECT_THAT(PosesInWorld(import).back().orientation * kUp, IsNear(kUp, 0.05));
}

TEST_F(Producers, MotiveGivesEachRigidBodyInMillimetresWithYUp) {
  for (const bool has_errors : {false, true}) {
    const auto stacked = [has_errors](const std::string& lead, const std::string& a,
                                      const std::string& b) {
      std::string line = lead;
      for (const std::string& cell : {a, b}) {
        for (int i = 0; i < (has_errors ? 8 : 7); ++i) line += "," + cell;
      }
      return line + "\n";
    };
    const std::string kinds = Cat(",Rotation,Rotation,Rotation,Rotation,Position,Position,Position",
                                  has_errors ? ",Mean Marker Error" : "");
    const std::string axes = has_errors ? ",X,Y,Z,W,X,Y,Z," : ",X,Y,Z,W,X,Y,Z";
    const std::string error = has_errors ? ",0.1" : "";
    const Imported import = ImportAll({{Write(
        "take.csv",
        Cat("Format Version,1.23,Take Name,demo,Capture Frame Rate,120,Export Frame Rate,120,"
            "Rotation Type,Quaternion,Length Units,Millimeters\n\n",
            stacked(",Type", "Rigid Body", "Rigid Body"), stacked(",Name", "Wand", "Head"),
            stacked(",ID", "1", "2"), ",", kinds, kinds, "\nFrame,Time (Seconds)", axes, axes,
            "\n"),
        [&](int i) {
          return Cat(i, ",", i / 100.0, ",0,0,0,1,0,1300,500", error, ",", TurnText(kNorth, i), ",",
                     10 * i, ",1700,500", error);
        })}});
    EXPECT_THAT(import.Streams(),
                ElementsAre("take.csv:head=player1/head", "take.csv:wand=player1/gun"));
    EXPECT_THAT(PosesInWorld(import).back().position_m, IsNear(Vec3{0.19, -0.5, 1.7}, 1e-9));
    EXPECT_NEAR(Degrees(Yaw(PosesInWorld(import).back().orientation)), 90 + 19, 1e-3);
    EXPECT_THAT(PosesInWorld(import, 1).back().position_m, IsNear(Vec3{0, -0.5, 1.3}, 1e-9));
  }
}

TEST_F(Producers, ViconsHeadMarkerIsTheHeadAndItsToeIsNothing) {
  const Imported import = ImportAll({{Write(
      "a.csv",
      "Devices\n1000\n,,Plate\nFrame,Sub Frame,Fx,Fy,Fz\n,,N,N,N\n1,0,1,2,3\n\n"
      "Trajectories\n50\n,,S1:LTOE,,,S1:HEAD,,\nFrame,Sub Frame,X,Y,Z,X,Y,Z\n,,mm,mm,mm,mm,mm,mm\n",
      [](int i) {
        return i == 5 ? "6,0,,,,,," : Cat(i + 1, ",0,0,400,40,", 10 * i, ",500,1700");
      })}});
  EXPECT_THAT(import.Streams(), ElementsAre("a.csv:s1_head=player1/head"));
  EXPECT_THAT(import.samples, SizeIs(19));
  EXPECT_NEAR(DurationS(import), 19.0 / 50, 1e-9);
  EXPECT_THAT(PosesInWorld(import).back().position_m, IsNear(Vec3{0.19, 0.5, 1.7}, 1e-9));
}

TEST_F(Producers, ViconsObjectsTurnByHelicalAnglesAndEndAtTheNextSection) {
  const Imported import =
      ImportAll({{Write("a.csv",
                        "Objects\n100\n,,Global Angle Head:Head,,,,,\nFrame,Sub "
                        "Frame,RX,RY,RZ,TX,TY,TZ\n,,rad,rad,rad,mm,mm,mm\n",
                        [](int i) {
                          return i < 19 ? Cat(i + 1, ",0,0.3,0,0.4,0,500,1700")
                                        : "\nTrajectories\n100\n1,0,1,2,3,4,5,6";
                        })}});
  EXPECT_THAT(import.samples, SizeIs(19));
  EXPECT_NEAR(AngleBetween(PosesInWorld(import).back().orientation,
                           Quat::FromAxisAngle({0.6, 0, 0.8}, 0.5)),
              0, 1e-6);
}

TEST_F(Producers, AmongManyMarkersTheHeadIsNotGuessed) {
  const std::string path =
      Write("a.csv",
            "Trajectories\n100\n,,A,,,B,,,C,,,D,,\nFrame,Sub "
            "Frame,X,Y,Z,X,Y,Z,X,Y,Z,X,Y,Z\n,,mm,mm,mm,mm,mm,mm,mm,mm,mm,mm,mm,mm\n",
            [](int i) { return Cat(i, ",0,0,0,1,0,0,2,0,0,1600,0,0,4"); });
  EXPECT_THAT(ImportAll({{path}}).status, FailsWith("none is called the head"));
  const Imported import = ImportAll({.files = {path}, .map = {"C=head"}});
  EXPECT_THAT(import.streams, SizeIs(1));
  EXPECT_NEAR(PosesInWorld(import).back().position_m.z, 1.6, 1e-9);
}

TEST_F(Producers, StrayScannerFacesTheWayItWalks) {
  const std::string odometry = Write(
      "odometry.csv", "timestamp, frame, x, y, z, qx, qy, qz, qw\n",
      [](int i) { return Cat(5000 + 0.25 * i, ", ", i, ", 0, 0, ", -0.25 * i, ", 1, 0, 0, 0"); });
  for (const double gravity : {9.8, 1.0}) {
    const std::string imu =
        Write("imu.csv", "timestamp, a_x, a_y, a_z, alpha_x, alpha_y, alpha_z\n",
              [=](int i) { return Cat(5000 + 0.01 * i, ", 0, ", -gravity, ", 0, 0, 0.1, 0"); });
    ExpectImu(ImportAll({{imu}}), 20, 0.19, {0, 0.1, 0}, {0, gravity == 1 ? kG : 9.8, 0});
  }
  for (const Imported& import :
       {ImportAll({.files = {odometry}, .axes = "opengl"}), ImportAll({{folder_.path()}})}) {
    const Pose last = PosesInWorld(import).back();
    EXPECT_THAT(last.position_m, IsNear(kNorth * 4.75, 1e-9));
    EXPECT_THAT(last.orientation * kForward, IsNear(kNorth, 1e-9));
    EXPECT_THAT(last.orientation * kUp, IsNear(kUp, 1e-9));
  }
}

TEST_F(Producers, PhysicsToolboxsGForceIsTheAccelerometer) {
  ExpectImu(
      ImportAll({{Write("a.csv", "time,gFx,gFy,gFz,ax,ay,az,wx,wy,wz\n",
                        [](int i) { return Cat(0.1 * i, ",0,0,1,0.02,-0.01,0.03,0,0,0.1"); })}}),
      20, 1.9, {0, 0, 0.1}, {0, 0, kG});
}

TEST_F(Producers, SensorLogIsUprightAndHasEachFixOnce) {
  const Imported import = ImportAll({{Write(
      "a.csv",
      "loggingTime(txt),locationTimestamp_since1970(s),locationLatitude(WGS84),locationLongitude("
      "WGS84),"
      "accelerometerAccelerationX(G),accelerometerAccelerationY(G),accelerometerAccelerationZ(G),"
      "gyroRotationX(rad/s),gyroRotationY(rad/s),gyroRotationZ(rad/s)\n",
      [](int i) {
        return Cat("2024-03-01 12:00:0", i / 10, ".", i % 10, "00 +0100,", 1'709'290'800 + i / 10,
                   ",10,20,0,0,-1,0,0,0.1");
      },
      30)}});
  ExpectImu(import, 30, 2.9, {0, 0, 0.1}, {0, 0, kG});
  EXPECT_THAT(import.All<GnssFix>(), SizeIs(3));
  EXPECT_THAT(SummaryOf(import), HasSubstr("from 2024-03-01T11:00:00Z"));
}

TEST_F(Producers, HyperImuCountsItsRowsAndHasNoLinearAcceleration) {
  ExpectImu(
      ImportAll({{Write(
          "a.csv",
          "@ HyperIMU - ianovir - 2017\n@ Date: Tue Nov 14 21:35:26 2017, Sampling Time: 50ms\n\n"
          "Linear_Acceleration.x,Linear_Acceleration.y,Linear_Acceleration.z,K6_Accelerometer.x,K6_"
          "Accelerometer.y,"
          "K6_Accelerometer.z,B1_Gyroscope.x,B1_Gyroscope.y,B1_Gyroscope.z\n",
          [](int) { return "0,0,0,0,9.8,0,0,0,0.3"; })}}),
      20, 0.95, {0, 0, 0.3}, {0, 9.8, 0});
}

TEST_F(Producers, PhyphoxsFilesShareAClock) {
  for (const bool is_ios : {false, true}) {
    const auto header = [is_ios](std::string_view sensor, std::string_view unit) {
      std::string text = "\"Time (s)\"";
      for (const char* axis : {"X", "Y", "Z"})
        text += Cat(",\"", is_ios ? "" : sensor, axis, " (", unit, ")\"");
      return text + "\n";
    };
    const std::vector<std::string> files = {
        Write("Gyroscope.csv", header("Gyroscope ", "rad/s"),
              [](int i) { return Cat(0.5 * i, ",0,0,1.0E-1"); }),
        Write("Accelerometer.csv", header("Acceleration ", "m/s^2"),
              [](int i) { return Cat(0.5 * i, ",0,9.8E0,0"); }),
        Write(
            "Location.csv",
            Cat("Time (s),Latitude (°),Longitude (°),",
                is_ios ? "Height (m),Velocity" : "Altitude WGS84 (m),Speed",
                " (m/s),Direction (°),Horizontal Accuracy (m),Vertical Accuracy (°)\n"),
            [](int i) { return Cat(8 + i, ",10,20,95,1.4,90,5,3"); }, 2)};
    ExpectImu(ImportAll({files}), 20, 9.5, {0, 0, 0.1}, {0, 9.8, 0});
    Write("Linear Accelerometer.csv", header("Linear Acceleration ", "m/s^2"),
          [](int i) { return Cat(i, ",0,0,0"); });
    for (const Imported& import : {ImportAll({files}), ImportAll({{folder_.path()}})}) {
      ExpectImu(import, 20, 9.5, {0, 0, 0.1}, {0, 9.8, 0});
      EXPECT_THAT(import.TimesS(1), ElementsAre(8, 9));
      const GnssFix fix = import.All<GnssFix>().at(0);
      EXPECT_EQ(fix.height_m, 95);
      EXPECT_EQ(fix.speed_mps, 1.4);
      EXPECT_THAT(fix.course_rad, Optional(DoubleNear(kPi / 2, 1e-9)));
    }
  }
}

TEST_F(Producers, SensorLoggersNorthDependsOnThePlatform) {
  const auto yaw_deg = [this](const std::string& platform, const std::string& qz_qw) {
    folder_.Write("Metadata.csv",
                  Cat("version,platform,standardisation\n3,", platform, ",false\n"));
    const auto time = [](int i) {
      return Cat(1'700'000'000'000'000'000 + int64_t{10'000'000} * i, ",", 0.01 * i);
    };
    Write("Orientation.csv", "time,seconds_elapsed,qx,qy,qz,qw\n",
          [&](int i) { return Cat(time(i), ",0,0,", qz_qw); });
    // With no magnetometer, these cannot find north.
    Write("Gyroscope.csv", "time,seconds_elapsed,z,y,x\n",
          [&](int i) { return time(i) + ",0,0,0"; });
    Write("Gravity.csv", "time,seconds_elapsed,z,y,x\n",
          [&](int i) { return time(i) + ",9.81,0,0"; });
    return Degrees(Yaw(PosesInWorld(ImportAll({{folder_.path()}})).back().orientation));
  };
  EXPECT_NEAR(std::abs(yaw_deg("ios", "0,1")), 180, 1e-6);  // Its x is north, so its top is west.
  EXPECT_NEAR(yaw_deg("android", "1,0"), -90, 1e-6);
}

TEST_F(Producers, GnssLoggerGivesTheReceiversFixesAndTheImu) {
  const Imported import = ImportAll({{Write(
      "a.txt",
      "# Header Description:\n# Raw,utcTimeMillis,TimeNanos,Svid\n"
      "# "
      "UncalGyro,utcTimeMillis,elapsedRealtimeNanos,UncalGyroXRadPerSec,UncalGyroYRadPerSec,"
      "UncalGyroZRadPerSec\n"
      "# Accel,utcTimeMillis,elapsedRealtimeNanos,AccelXMps2,AccelYMps2,AccelZMps2\n"
      "# "
      "Fix,Provider,LatitudeDegrees,LongitudeDegrees,AltitudeMeters,SpeedMps,AccuracyMeters,"
      "BearingDegrees,UnixTimeMillis\n",
      [](int i) {
        const int64_t ms = 1'709'294'400'000 + int64_t{1000} * i;
        return Cat("Raw,", ms, ",0,3\nFix,NLP,11,21,0,,90,,", ms, "\nFix,GPS,10,20,60,1.4,4,0,", ms,
                   "\nNMEA,$GPGLL,1000.0,N,02000.0,E,120000,A*2C,", ms, "\nUncalGyro,", ms,
                   ",5,0,0,0.1\nAccel,", ms, ",5,0,0,9.8");
      },
      6)}});
  ASSERT_THAT(import.All<GnssFix>(), SizeIs(6));
  EXPECT_EQ(import.All<GnssFix>()[5].lat_deg, 10);
  EXPECT_EQ(import.All<GnssFix>()[5].height_m, 60);
  EXPECT_THAT(import.All<ImuSample>(), SizeIs(12));
  EXPECT_THAT(SummaryOf(import), HasSubstr("5.0 s from 2024-03-01T12:00:00Z"));
}

TEST_F(Producers, XsensHasItsOwnRatesAndUnits) {
  const std::string names = "Acc_X\tAcc_Y\tAcc_Z\tGyr_X\tGyr_Y\tGyr_Z\n";
  ExpectImu(ImportAll({{Write(
                "mt.txt", "// Start Time: 0\n// Sample rate: 50.0Hz\nCounter\t" + names,
                [](int i) { return Cat((65'530 + i) % 65'536, "\t0\t0\t9.8\t0\t0\t0.1"); })}}),
            20, 0.38, {0, 0, 0.1}, {0, 0, 9.8});
  const auto row = [](int i) {
    return Cat(i, "\t", 3'000'000'000 + 100 * int64_t{i}, "\t0\t0\t9.8\t0\t0\t3");
  };
  ExpectImu(ImportAll({{Write(
                "mt.txt", "// MT Manager version: 2022.2\nPacketCounter\tSampleTimeFine\t" + names,
                row)}}),
            20, 0.19, {0, 0, 3}, {0, 0, 9.8});
  ExpectImu(ImportAll({{Write("dot.csv", "PacketCounter\tSampleTimeFine\t" + names, row)}}), 20,
            0.0019, {0, 0, Radians(3)}, {0, 0, 9.8});
}

TEST_F(Producers, XioFolderIsOneImu) {
  Write("Inertial.csv",
        "Timestamp (us),Gyroscope X (deg/s),Gyroscope Y (deg/s),Gyroscope Z (deg/s),Accelerometer "
        "X (g),Accelerometer Y (g),Accelerometer Z (g)\n",
        [](int i) { return Cat(100'000'000 + 20'000 * i, ",0,0,5,0,0,1"); });
  Write("Magnetometer.csv", "Timestamp (us),X Axis (a.u.),Y Axis (a.u.),Z Axis (a.u.)\n",
        [](int i) { return Cat(100'000'000 + 10'000 * i, ",0.4,0,-0.9"); });
  Write("Quaternion.csv", "Timestamp (us),W Element,X Element,Y Element,Z Element\n",
        [](int i) { return Cat(100'000'000 + 20'000 * i, ",1,0,0,0"); });
  const Imported import = ImportAll({{folder_.path()}});
  ExpectImu(import, 20, 0.38, {0, 0, Radians(5)}, {0, 0, kG});
  EXPECT_THAT(import.samples, SizeIs(40));
  EXPECT_THAT(
      PosesInWorld(ImportAll({{folder_.Path("Quaternion.csv")}})).back().orientation * kForward,
      IsNear(kNorth, 1e-9));
}

TEST_F(Producers, WitMotionsClockHasMillisecondsAfterAColon) {
  ExpectImu(ImportAll({{Write(
                "a.txt",
                "time\tDeviceName\tAccX(g)\tAccY(g)\tAccZ(g)\tAsX(°/s)\tAsY(°/s)\tAsZ(°/"
                "s)\tAngleX(°)\tAngleY(°)\tAngleZ(°)\n",
                [](int i) {
                  return Cat("2024-3-1 12:0:", i / 20, ":", i % 20 * 50,
                             "\tWT901\t0\t0\t1\t0\t0\t10\t0\t0\t", i);
                },
                22)}}),
            22, 1.05, {0, 0, Radians(10)}, {0, 0, kG});
}

TEST_F(Producers, UxfTurnsByUnitysAngles) {
  const std::string path = Write("a.csv", "time,pos_x,pos_y,pos_z,rot_x,rot_y,rot_z\n", [](int i) {
    return Cat(0.1 * i, ",", 0.1 * i, ",1.7,0,350,", 4.5 * i, ",0");
  });
  for (const char* axes : {"", "unity"}) {
    const Pose last = PosesInWorld(ImportAll({.files = {path}, .axes = axes})).back();
    EXPECT_THAT(last.position_m, IsNear(Vec3{1.9, 0, 1.7}, 1e-9));
    EXPECT_NEAR(Degrees(Yaw(last.orientation)), 90 - 85.5, 1e-6);  // Clockwise from north.
    EXPECT_NEAR(Degrees(Pitch(last.orientation)), 10, 1e-6);
  }
}

TEST_F(Producers, UnrealGoesForwardAndToTheRightWithItsNoseUp) {
  const std::string columns =
      Write("a.csv", "Time,LocationX,LocationY,LocationZ,Pitch,Yaw,Roll\n",
            [](int i) { return Cat(0.1 * i, ",", 10 * i, ",", 5 * i, ",170,10,26.57,20"); });
  const std::string cells = Write("b.csv", "Time,HeadLocation,HeadRotation\n", [](int i) {
    return Cat(0.1 * i, ",X=", 10 * i, " Y=", 5 * i, " Z=170,P=10 Y=26.57 R=20");
  });
  for (const Imported& import :
       {ImportAll({{columns}}), ImportAll({.files = {columns}, .units = "cm"}),
        ImportAll({{cells}})}) {
    const Pose last = PosesInWorld(import).back();
    EXPECT_THAT(last.position_m, IsNear(Vec3{0.95, 1.9, 1.7}, 1e-9));
    // A roll to the right raises the left side.
    EXPECT_NEAR(AngleBetween(last.orientation,
                             Quat::FromYawPitchRoll(Radians(90 - 26.57), Radians(10), Radians(20))),
                0, 1e-6);
  }
}

TEST_F(Producers, RostopicGoesByTheHeadersStampIfItHasOne) {
  for (const int64_t stamp_ns : {100'000'000, 0}) {
    const Imported import = ImportAll({{Write(
        "a.csv",
        "%time,field.header.seq,field.header.stamp,field.header.frame_id,field.pose.position.x,"
        "field.pose.position.y,field.pose.position.z\n",
        [=](int i) {
          return Cat(1'700'000'001'000'000'000 + int64_t{1'000'000} * i, ",", i, ",",
                     stamp_ns * (17'000'000'000 + i), ",map,0,0,1.7");
        },
        30)}});
    EXPECT_NEAR(DurationS(import), stamp_ns == 0 ? 0.029 : 2.9, 1e-9);
  }
}

TEST_F(Producers, KittiIsACamerasMatrixInItsFirstFrame) {
  const std::string path = Write(
      "00.txt", "", [](int i) { return Cat("1 0 0 0 0 1 0 ", -0.02 * i, " 0 0 1 ", 0.8 * i); });
  EXPECT_THAT(ImportAll({{path}}).status, FailsWith("--rate"));
  const Imported import = ImportAll({.files = {path}, .rate_hz = 10});
  EXPECT_NEAR(DurationS(import), 1.9, 1e-9);
  EXPECT_THAT(PosesInWorld(import).back().position_m, IsNear(Vec3{0, 15.2, 0.38}, 1e-9));
  EXPECT_THAT(PosesInWorld(import).back().orientation * kForward, IsNear(kNorth, 1e-9));
}

TEST_F(Producers, EurocsBodyIsXUpAndZForward) {
  Write("mav0/state_groundtruth_estimate0/data.csv",
        "#timestamp, p_RS_R_x [m], p_RS_R_y [m], p_RS_R_z [m], q_RS_w [], q_RS_x [], q_RS_y [], "
        "q_RS_z []\n",
        [](int i) {
          return Cat(1'400'000'000'000'000'000 + int64_t{20'000'000} * i,
                     ",0,0,1,0,0.707107,0,0.707107");
        });
  for (const char* format : {"", "euroc"}) {
    EXPECT_NEAR(AngleBetween(PosesInWorld(ImportAll({.files = {folder_.path()}, .format = format}))
                                 .back()
                                 .orientation,
                             Quat{}),
                0, 1e-6);
  }
}

TEST_F(Producers, FileNameSaysWhichSensorBareAxesAreOf) {
  Write("Accelerometer.csv", "t,x,y,z\n", [](int i) { return Cat(0.1 * i, ",0,0,9.8"); });
  Write("Gyroscope.csv", "t,x,y,z\n", [](int i) { return Cat(0.1 * i, ",0,0,0.1"); });
  ExpectImu(ImportAll({{folder_.path()}}), 20, 1.9, {0, 0, 0.1}, {0, 0, 9.8});
}

TEST_F(Producers, WhatOnlyLooksLikeAProducersIsNotReadAsIts) {
  const auto status_of = [this](const char* name, const char* header, const char* cells) {
    Write(name, header, [cells](int i) { return Cat(100 * i + 5000, cells); });
    return std::string(ImportAll({{folder_.Path(name)}}).status.message());
  };
  EXPECT_THAT(status_of("head_no_gyro.csv", "t,x,y,z\n", ",0,0,1.7"),
              HasSubstr("may be a position"));
  EXPECT_THAT(status_of("blender.csv", "time,location_x,location_y,location_z,roll,pitch,yaw\n",
                        ",0,0,1.7,0,0,45"),
              HasSubstr("not in centimetres"));
  // At rest, the last four of an IMU's readings make a unit quaternion.
  EXPECT_THAT(status_of("board.csv", "", ",0,0,0,0,0,1"), HasSubstr("no header"));
}

TEST_F(Producers, FixesMayBeTimedAsInNmea) {
  Write("logger.csv", "time,lat,lon\n",
        [](int i) { return Cat(i < 10 ? 125950 + i : 129990 + i, ".00,50,10"); });
  EXPECT_NEAR(DurationS(ImportAll({{folder_.Path("logger.csv")}})), 19, 1e-6);
}

TEST_F(Producers, FolderOfSeveralRecordingsIsNotMerged) {
  for (const char* name : {"a/odometry.csv", "b/odometry.csv"}) {
    Write(name, "timestamp, frame, x, y, z, qx, qy, qz, qw\n",
          [](int i) { return Cat(i, ",0,0,0,0,1,0,0,0"); });
  }
  EXPECT_THAT(ImportAll({{folder_.path()}}).status, FailsWith("more than one recording"));
}

TEST_F(Producers, UserWritesAProfile) {
  const std::string path = Write("a.csv", "Tracker 3, 25 Hz\nNr;Kopf A;Kopf B;Kopf C\n",
                                 [](int i) { return Cat(2 * i, ";", i, ";170;0"); });
  const std::string text =
      R"({"afield_profile": 1, "name": "tracker", "units": "cm", "axes": "unity", "rate_hz": {"after": "Tracker 3"},
      "columns": {"Nr": "frame_count", "Kopf A": "-x", "Kopf B": "y", "Kopf C": "z")";
  const Imported import =
      ImportAll({.files = {path}, .profile = folder_.Write("p.json", text + "}}")});
  EXPECT_NEAR(DurationS(import), 38.0 / 25, 1e-9);
  EXPECT_THAT(PosesInWorld(import).back().position_m, IsNear(Vec3{-0.19, 0, 1.7}, 1e-9));
  EXPECT_EQ(ImportAll({{path}}, import.rig).samples, import.samples);
  EXPECT_THAT(
      ImportAll({.files = {path}, .profile = folder_.Write("p.json", text + R"(, "D": "zed"}})")})
          .status,
      FailsWith("\"zed\" is no column"));
  EXPECT_THAT(ImportAll({.files = {path}, .profile = "phyfox"}).status, FailsWith("\"phyphox\"?"));
}

}  // namespace
}  // namespace afield
