// afield for C, and for every language that can call C. It is the interface for hosts
// (afield/host.h) with the built-in games, in one shared library: libafield_c.so or afield_c.dll.
// docs/hosts.md is the guide.
//
//   afield_host_options options = {.level = "roam", .rig = "unity", .record = "run.mcap"};
//   afield_host host;
//   uint32_t head;
//   if (afield_host_create(&options, &host) != AFIELD_OK) puts(afield_error());
//   afield_host_add_stream(host, "headset", "head", 0, &head);
//   ... in each frame:
//   afield_host_push_pose(host, head, t_s, position_m, quat_xyzw);
//   afield_host_step_to(host, t_s);
//   afield_host_pose(host, "head", t_s, &pose);
//
// Errors. No call throws. A handle that is zero, destroyed or made up is refused, and so is a null
// pointer where one is needed. A call that fails leaves its results zero, unless it says otherwise.
//
// Memory. Nothing that you pass in is kept, except `user`. Text is UTF-8, paths included. What a
// result points to belongs to its handle, and lasts until the next call on that handle that steps,
// destroys it, or gives a result of the same type.
//
// Threads. Any thread may make any call. Calls on one handle take turns, except that those which
// add a stream or push never wait for a step.
//
// Units. Times are seconds since the run began. Samples are in their device's axes, which the rig
// names. Results are in the world's: x east, y north and z up, and a body looks along its x.
#ifndef AFIELD_H_
#define AFIELD_H_

// NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C.
#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define AFIELD_API __attribute__((visibility("default")))
#elif defined(afield_c_EXPORTS)
#define AFIELD_API __declspec(dllexport)
#else
#define AFIELD_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Raised when a structure changes. A program that loads the library by name compares the two.
#define AFIELD_ABI 1
AFIELD_API int32_t afield_abi(void);
// "0.1.0"
AFIELD_API const char* afield_version(void);

typedef enum afield_result {
  AFIELD_OK = 0,
  AFIELD_BAD_INPUT = 1,    // A mistake in an argument, or in a level, rig or trace.
  AFIELD_BAD_HANDLE = 2,   // Zero, destroyed, or of another type.
  AFIELD_NOT_FOUND = 3,    // There is no such file.
  AFIELD_WRONG_STATE = 4,  // The run has ended, is a replay, or is in the middle of a step.
  AFIELD_LIMIT = 5,        // Too many samples are waiting or handles are open, or memory ran out.
  AFIELD_DATA_LOSS = 6,    // A trace is damaged or cut short, or samples were left out of one.
  AFIELD_CANNOT_WRITE = 7,
  AFIELD_GAME_FAILED = 8,  // Your game gave no answer, or a bad one. The run steps no more.
  AFIELD_INTERNAL = 9,
} afield_result;

// The place, cause and remedy of this thread's last failure. It lasts until the next.
AFIELD_API const char* afield_error(void);

// A handle names one object for ever: once that is destroyed, it matches nothing.
typedef struct afield_host {
  uint64_t id;
} afield_host;
typedef struct afield_trace {
  uint64_t id;
} afield_trace;
typedef struct afield_table {
  uint64_t id;
} afield_table;

// ---- Columns, for samples and poses in bulk ----

typedef enum afield_type {
  AFIELD_REAL = 0,     // double. NaN stands for a value that is missing.
  AFIELD_INTEGER = 1,  // int64_t. INT64_MIN stands for one that is missing.
  AFIELD_FLAG = 2,     // uint8_t, 0 or 1.
  AFIELD_TEXT = 3,     // In a column, an int32_t index into its `texts`.
} afield_type;

typedef struct afield_column {
  const char* name;  // A key of `afield export`, such as "position_m".
  int32_t type;      // An afield_type.
  int32_t width;     // Values in a row, which lie together. If 0, rows differ: see `offsets`.
  const void* values;
  const int64_t* offsets;  // Row i is values[offsets[i]] up to values[offsets[i + 1]].
  const char* const* texts;
  size_t text_count;
} afield_column;

typedef struct afield_columns {
  const afield_column* items;
  size_t count;
  size_t rows;
} afield_columns;

// Samples of one kind for one stream. Every kind has the column t_s, and may have age_s or
// device_t_s. Of the others, those in brackets may be left out, and a number is a width.
//
//   pose         position_m 3, [quat_xyzw 4], [position_sigma_m]
//   orientation  quat_xyzw 4, [true_north]
//   imu          [gyro_radps 3], [accel_mps2 3], [mag_ut 3]
//   fix          lat_deg, lon_deg, [fix], [utc_ns], [height_m], [horizontal_sigma_m],
//                [vertical_sigma_m], [hdop], [satellites], [speed_mps], [course_rad]
//   button       button, pressed, [seen_s]
//   axes         values
//   marker       marker, position_m 3, quat_xyzw 4, [position_sigma_m]
//   scan         patch, vertices_m, triangles
//   command      name, [arguments], which is JSON
//   link         connected, [detail]
//   game_data    bytes
//
// A column of numbers or flags may have any of those three types. The column role, which
// afield_trace_samples gives, is ignored, as is kind. Any other name is refused.
typedef struct afield_batch {
  uint32_t stream;
  const char* kind;
  afield_columns columns;
} afield_batch;

AFIELD_API afield_result afield_table_columns(afield_table table, afield_columns* columns);
AFIELD_API afield_result afield_table_destroy(afield_table table);

// ---- Events ----

typedef struct afield_field {
  const char* name;
  int32_t type;      // An afield_type.
  int32_t width;     // 3 for a vector, and otherwise 1.
  double values[3];  // Of any type but text.
  const char* text;
} afield_field;

typedef struct afield_event {
  int64_t tick;
  double t_s;  // The end of that tick.
  const char* name;
  const char* subject;  // Each is "" if there is none.
  const char* object;
  const afield_field* fields;
  size_t field_count;
} afield_event;

typedef struct afield_events {
  const afield_event* items;
  size_t count;
} afield_events;

// ---- Running a game ----

// A game of your own. It gets each line of the protocol of `--game`, and returns the answer, which
// must last until its next call, or null to fail. The first line comes twice: when the host is
// made, only to ask the game's name, and with the real rate, seed and level in the first step. Of
// its own host it may only add streams and push.
typedef const char* (*afield_answer)(void* user, const char* line);

// Zero is the default of each.
typedef struct afield_host_options {
  // A path or a built-in name, or else the text. A game of your own needs neither, for bare ground.
  const char* level;
  const char* level_json;
  // Likewise. Neither is the default rig.
  const char* rig;
  const char* rig_json;
  uint64_t seed;
  // Where to record a trace. Nothing may be there yet. A crash loses at most the last 0.25 s.
  const char* record;
  int32_t synthetic;  // Says in the trace that no sample came from a real sensor.

  // Plays in place of the built-in game that the level names. The trace then has its events and
  // state, and `afield replay --game` checks them bit for bit.
  afield_answer answer;
  void* user;
  // Or, to record and track for a game that plays elsewhere, just its first answer, such as
  // {"name": "tag", "events": {"tagged": []}}.
  const char* game_json;
} afield_host_options;

// A run that is fed by the calls below.
AFIELD_API afield_result afield_host_create(const afield_host_options* options, afield_host* host);
// A run that is fed by a trace, with its level, rig and seed. It compares nothing. Of `options`,
// which may be null, it uses `answer`. Without that, another program's game does nothing.
AFIELD_API afield_result afield_host_replay(const char* path, const afield_host_options* options,
                                            afield_host* host);
// Steps one last tick and completes the trace. The host can still be read.
AFIELD_API afield_result afield_host_close(afield_host host);
// Closes it if need be, and returns any error of that. The handle is gone either way.
AFIELD_API afield_result afield_host_destroy(afield_host host);

enum {
  AFIELD_FREE_CLOCK = 1,      // Its device_t_s has an epoch and a drift of its own.
  AFIELD_IN_WORLD_FRAME = 2,  // Neither rig nor play space applies to its poses.
};

// Declares a device. The name is its key in the rig, and the role is "head" or "player2/gun".
// A failure gives a number that is no stream's.
AFIELD_API afield_result afield_host_add_stream(afield_host host, const char* name,
                                                const char* role, uint32_t flags, uint32_t* stream);

// Each queues a sample for the tick that covers t_s. If that is past, it goes to the next tick.
// Either half of a pose may be null.
AFIELD_API afield_result afield_host_push_pose(afield_host host, uint32_t stream, double t_s,
                                               const double position_m[3],
                                               const double quat_xyzw[4]);
// Any may be null. At rest, accel_mps2 is about 9.8 upward.
AFIELD_API afield_result afield_host_push_imu(afield_host host, uint32_t stream, double t_s,
                                              const double gyro_radps[3],
                                              const double accel_mps2[3], const double mag_ut[3]);
// The last two are NaN if unknown. Latitude and longitude 0, or NaN, say that there is no fix.
AFIELD_API afield_result afield_host_push_fix(afield_host host, uint32_t stream, double t_s,
                                              double lat_deg, double lon_deg, double height_m,
                                              double horizontal_sigma_m);
// Push each press and each release. Unless the rig says otherwise, button n is the game's action n.
AFIELD_API afield_result afield_host_push_button(afield_host host, uint32_t stream, double t_s,
                                                 uint32_t button, int32_t pressed);
AFIELD_API afield_result afield_host_push_axes(afield_host host, uint32_t stream, double t_s,
                                               const double* values, size_t count);
// Such as "recentre" or "bookmark". The arguments may be null.
AFIELD_API afield_result afield_host_push_command(afield_host host, uint32_t stream, double t_s,
                                                  const char* name, const char* arguments_json);
// Queues every row, of any kind. If a row has a mistake, none is queued.
AFIELD_API afield_result afield_host_push(afield_host host, const afield_batch* batch);

AFIELD_API afield_result afield_host_step(afield_host host);
// Steps every tick that ends by t_s, which may be none. For a replay, INFINITY is its end.
AFIELD_API afield_result afield_host_step_to(afield_host host, double t_s);
// Pushes the rows of all the batches in order of time, stepping as it goes, so that there may be
// any number. It stops before the tick of the last, which the next step or afield_host_close takes.
// Times may not go back within a batch, or lie in the past. If a row has a mistake, none is played.
AFIELD_API afield_result afield_host_play(afield_host host, const afield_batch* batches,
                                          size_t count);

typedef struct afield_progress {
  int64_t ticks;  // How many have been stepped.
  double t_s;     // The end of the last.
  uint64_t hash;  // Of the last, and so of all before it.
  int32_t rate_hz;
  int32_t ended;  // It is closed, or a replay has stepped its last tick.
} afield_progress;

AFIELD_API afield_result afield_host_progress(afield_host host, afield_progress* progress);

typedef enum afield_quality {
  AFIELD_LOST = 0,  // Never tracked, or silent for too long. The pose is the last known one.
  AFIELD_PREDICTED = 1,
  AFIELD_INTERPOLATED = 2,
  AFIELD_MEASURED = 3,
} afield_quality;

typedef struct afield_pose {
  double position_m[3];
  double quat_xyzw[4];
} afield_pose;

typedef struct afield_tracked_pose {
  afield_pose pose;
  double velocity_mps[3];
  double spin_radps[3];
  double age_s;  // Since the newest measurement.
  double position_sigma_m;
  int32_t quality;  // An afield_quality: that of the worse half.
  int32_t position_quality;
  int32_t orientation_quality;
} afield_tracked_pose;

// At any time from 0.5 s before the last tick's end. A time after that end is predicted.
AFIELD_API afield_result afield_host_pose(afield_host host, const char* role, double t_s,
                                          afield_tracked_pose* pose);
// The rows that `afield export poses` has for the last tick, as JSON Lines.
AFIELD_API afield_result afield_host_poses_json(afield_host host, const char** json);

// Of all the ticks of the last call that stepped. The JSON Lines are those of `afield export`.
AFIELD_API afield_result afield_host_events(afield_host host, afield_events* events);
AFIELD_API afield_result afield_host_events_json(afield_host host, const char** json);

// The game's name, revision and rate_hz, its events with their fields, its actions, axes and
// role_parts, and the roles that streams feed, as one object.
AFIELD_API afield_result afield_host_info_json(afield_host host, const char** json);
// The fields of state whose paths begin with `prefix`, such as "game.", as an object by path.
AFIELD_API afield_result afield_host_state_json(afield_host host, const char* prefix,
                                                const char** json);
// The invariants that do not hold now, as a list of {"invariant", "detail"}.
AFIELD_API afield_result afield_host_violations_json(afield_host host, const char** json);

// ---- What to draw ----

typedef struct afield_shape {
  // "box", "sphere", "capsule" or "cylinder", which fill size_m and stand along z; "hull", which
  // has only vertices; or "mesh".
  const char* kind;
  afield_pose pose;  // In its model's frame.
  double size_m[3];
  const double* vertices_m;  // Three numbers each.
  size_t vertex_count;
  const uint32_t* triangles;  // Three indices each.
  size_t triangle_count;
} afield_shape;

typedef struct afield_model {
  const char* model;  // The game's name for it. If "", draw its shapes.
  uint64_t entity;    // The same from tick to tick, or 0.
  afield_pose pose;
  double scale;
  double rgba[4];
  const afield_shape* shapes;
  size_t shape_count;
  const char* animation;
  double animation_start_s;
  const char* follows;  // Unless "", draw it at this role's newest pose instead.
  int32_t real;         // It pictures something that is really there, so AR leaves it out.
} afield_model;

typedef struct afield_line {
  double from_m[3];
  double to_m[3];
  double rgba[4];
  double width_m;
  int32_t real;
} afield_line;

typedef struct afield_hud_item {
  const char* kind;  // "status", "message", "crosshair", "warning", "title" or "control".
  const char* label;
  const char* text;
  double fill;  // From 0 to 1 for a gauge, and otherwise NaN.
} afield_hud_item;

typedef struct afield_scene {
  const afield_model* models;
  size_t model_count;
  const afield_line* lines;
  size_t line_count;
  const afield_hud_item* hud;
  size_t hud_count;
  // The viewer must attend to the real world. Draw nothing virtual, and show the HUD's warnings.
  int32_t cleared;
} afield_scene;

// What a player sees after the last tick. Player 0 is a spectator.
AFIELD_API afield_result afield_host_scene(afield_host host, int32_t player, afield_scene* scene);
// The same without shapes, and with sounds, haptics, labels, points, hurts, scores and facts.
AFIELD_API afield_result afield_host_scene_json(afield_host host, int32_t player,
                                                const char** json);

typedef struct afield_chunk {
  const char* name;
  const char* kind;  // "solid"; "real", which AR does not draw; or "clip", which nothing does.
  double rgba[4];
  uint64_t hash;  // Changes with its triangles.
  afield_shape mesh;
} afield_chunk;

typedef struct afield_geometry {
  const afield_chunk* chunks;
  size_t count;
} afield_geometry;

// The level's geometry, which the scene leaves out.
AFIELD_API afield_result afield_host_geometry(afield_host host, afield_geometry* geometry);

// ---- Reading a trace ----
// Where a trace is damaged or cut short, a call gives all that comes before the loss, and returns
// AFIELD_DATA_LOSS. A table that it gives must still be destroyed.

AFIELD_API afield_result afield_trace_open(const char* path, afield_trace* trace);
AFIELD_API afield_result afield_trace_destroy(afield_trace trace);

// Its game, revision, rate_hz, seed (as text), synthetic, level, rig, content, and streams, each
// with a name, role, free_clock and in_world_frame, as one object.
AFIELD_API afield_result afield_trace_info_json(afield_trace trace, const char** json);
AFIELD_API afield_result afield_trace_events(afield_trace trace, afield_events* events);
AFIELD_API afield_result afield_trace_events_json(afield_trace trace, const char** json);
// Its samples of one kind, in the columns of afield_batch. A null role means all.
AFIELD_API afield_result afield_trace_samples(afield_trace trace, const char* kind,
                                              const char* role, afield_table* table);
// The rows and keys of `afield export poses`, for which it plays the run again. A null role means
// all. The game must be a built-in one, or one that speaks the protocol of `--game`.
AFIELD_API afield_result afield_trace_poses(afield_trace trace, const char* role,
                                            afield_table* table);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size)
#endif  // AFIELD_H_
