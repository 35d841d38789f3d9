// afield for C#: copy this file into a Unity or Godot project. docs/hosts.md is the guide.
//
// Your rules derive from Game. In the field a Host plays them from your sensors, and records a
// trace; that takes the library afield_c. Under `afield replay --game` a Lockstep plays them from
// that trace; that takes nothing more. The game sees the same ticks either way.
//
// It is C# 6 on .NET Standard 2.0, with no package, reflection or unsafe code, and it reads and
// writes numbers alike in every locale.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Afield {
  /// <summary>In the world, x is east, y north and z up. A sample is in its device's axes.</summary>
  [StructLayout(LayoutKind.Sequential)]
  public struct Vec3 {
    public double X, Y, Z;

    public Vec3(double x, double y, double z) { X = x; Y = y; Z = z; }
    public Vec3 ToUnity() => new Vec3(X, Z, Y);
    public Vec3 ToGodot() => new Vec3(X, Z, -Y);
  }

  /// <summary>In the world, a body looks along its x, with its z up.</summary>
  [StructLayout(LayoutKind.Sequential)]
  public struct Quat {
    public double X, Y, Z, W;

    public Quat(double x, double y, double z, double w) { X = x; Y = y; Z = z; W = w; }
    public Quat ToUnity() { Quat q = ToGodot(); return new Quat(-q.X, -q.Y, q.Z, q.W); }
    public Quat ToGodot() {
      // A quarter turn to the right, since a body with no rotation faces north there.
      double s = Math.Sqrt(0.5);
      return new Quat(s * (X - Y), s * (Z - W), -s * (X + Y), s * (W + Z));
    }
  }

  public enum Quality { Lost, Predicted, Interpolated, Measured }

  public struct TrackedPose {
    public Vec3 PositionM;
    public Quat Rotation;
    /// <summary>If lost, the pose is the last known one.</summary>
    public Quality Quality;
    /// <summary>Since the newest measurement. In a Tick, infinite if there has been none.</summary>
    public double AgeS;
  }

  /// <summary>A press or a release.</summary>
  public struct PlayerAction {
    public string Role, Name;
    public bool Pressed;
    public double TimeS;
  }

  /// <summary>What the game is given in one tick.</summary>
  public sealed class Tick {
    public readonly long Number;
    /// <summary>The tick's end. It is the only clock that a game may read.</summary>
    public readonly double TimeS;
    /// <summary>By role, such as "player1/head", which is always there.</summary>
    public readonly SortedDictionary<string, TrackedPose> Poses =
      new SortedDictionary<string, TrackedPose>(StringComparer.Ordinal);
    public readonly List<PlayerAction> Actions = new List<PlayerAction>();
    /// <summary>The whole line, for the rest: Line["events"], Line["commands"].</summary>
    public readonly JsonData Line;

    public double Axis(string role, string axis) => Line["axes"][role][axis].NumberOr(0);

    internal Tick(JsonData line) {
      Line = line;
      Number = (long)line["tick"].Number;
      TimeS = line["t_s"].Number;
      foreach (string role in line["poses"].Keys) {
        JsonData pose = line["poses"][role], q = pose["quat_xyzw"];
        Poses[role] = new TrackedPose {
          PositionM = pose["position_m"].Vector,
          Rotation = new Quat(q[0].Number, q[1].Number, q[2].Number, q[3].Number),
          Quality = (Quality)Array.IndexOf(Qualities, pose["quality"].Text),
          AgeS = pose["age_s"].NumberOr(double.PositiveInfinity),
        };
      }
      foreach (JsonData action in line["actions"].Items) {
        Actions.Add(new PlayerAction {
          Role = action["role"].Text,
          Name = action["action"].Text,
          Pressed = action["pressed"].Flag,
          TimeS = action["t_s"].Number,
        });
      }
    }

    static readonly string[] Qualities = { "lost", "predicted", "interpolated", "measured" };
  }

  /// <summary>A JSON object to be written. A value is null, a bool, a number, text, an enum, a
  /// Vec3, a list, or another dictionary.</summary>
  public sealed class Fields : Dictionary<string, object> {
    public Fields With(string name, object value) { this[name] = value; return this; }
  }

  /// <summary>Rules that depend only on what Start and Step are given.</summary>
  public abstract class Game {
    // Fill these in your constructor. Unless the rig says otherwise, button n is action n.
    public readonly string Name;
    /// <summary>Raise it with any change to what the game computes.</summary>
    public int Revision = 1;
    /// <summary>Each event that the game may raise, with the names of its fields.</summary>
    public readonly Dictionary<string, string[]> Events = new Dictionary<string, string[]>();
    public readonly List<string> Actions = new List<string>(), Axes = new List<string>(),
      RoleParts = new List<string>(), EntityClasses = new List<string>();
    /// <summary>The numbers that a designer tunes. Read them back from Start's setup.</summary>
    public readonly Fields Content = new Fields();

    /// <summary>What the game remembers. It is hashed after each Step.</summary>
    public readonly Fields State = new Fields();

    protected Game(string name) { Name = name; }

    /// <summary>Before the first Step. The setup has rate_hz and seed, and may have content,
    /// settings and entities.</summary>
    protected virtual void Start(JsonData setup) { }
    protected abstract void Step(Tick tick);

    /// <summary>One that is raised outside Step, as by a collision, goes with the next.</summary>
    public Fields Raise(string name, string subject = null, string target = null) {
      var fields = new Fields { ["event"] = name, ["subject"] = subject, ["object"] = target };
      raised.Add(fields);
      return fields;
    }

    /// <summary>One line of the protocol in, and one out.</summary>
    internal string Answer(JsonData line) {
      if (!line["afield_game"].IsNull) {
        if (line["afield_game"].Number != 1 || started)
          throw new InvalidOperationException("A Game plays one run, of protocol 1.");
        setup = line;
        return JsonData.Write(new Fields {
          ["name"] = Name, ["revision"] = Revision, ["events"] = Events,
          ["actions"] = Actions, ["axes"] = Axes, ["role_parts"] = RoleParts,
          ["entity_classes"] = EntityClasses, ["content"] = Content,
        });
      }
      if (!started) Start(setup);
      started = true;
      Step(new Tick(line));
      string answer = JsonData.Write(new Fields { ["events"] = raised, ["state"] = State });
      raised.Clear();
      return answer;
    }

    readonly List<Fields> raised = new List<Fields>();
    JsonData setup;
    bool started;
  }

  /// <summary>Plays a game for `afield --game`, over standard input and output.</summary>
  public sealed class Lockstep {
    /// <summary>Plays a whole run, for a program that is nothing but the game.</summary>
    public static void Serve(Game game) {
      var lockstep = new Lockstep(game);
      while (lockstep.Step()) { }
    }

    /// <summary>From now on, Console.Out goes to standard error. If the engine itself prints,
    /// have the answers go elsewhere, such as to "/dev/fd/3".</summary>
    public Lockstep(Game game, string answersPath = null) {
      this.game = game;
      var utf8 = new UTF8Encoding(false);
      input = new StreamReader(Console.OpenStandardInput(), utf8);
      Stream answers = answersPath == null ? Console.OpenStandardOutput()
        : new FileStream(answersPath, FileMode.Open, FileAccess.Write, FileShare.ReadWrite);
      output = new StreamWriter(answers, utf8);
      Console.SetOut(Console.Error);
    }

    /// <summary>Waits for one tick, and plays it. Once it returns false, exit with 0.</summary>
    public bool Step() {
      for (string text = input.ReadLine(); text != null; text = input.ReadLine()) {
        JsonData line = JsonData.Parse(text);
        output.Write(game.Answer(line) + "\n");
        output.Flush();
        if (!line["tick"].IsNull) return true;
      }
      return false;
    }

    readonly Game game;
    readonly StreamReader input;
    readonly StreamWriter output;
  }

  /// <summary>As afield_host_options in afield.h.</summary>
  public sealed class HostOptions {
    public string Level, LevelJson, Rig, RigJson, Record;
    public ulong Seed;
    public bool Synthetic;
  }

  public sealed class AfieldException : Exception {
    /// <summary>An afield_result of afield.h.</summary>
    public readonly int Code;
    internal AfieldException(int code, string message) : base(message) { Code = code; }
  }

  /// <summary>Tracks, plays and records, through the library afield_c. Dispose of it, or the
  /// trace needs `afield recover`. Any thread may push.</summary>
  public sealed class Host : IDisposable {
    /// <summary>Without a game, it plays the built-in one that the level names.</summary>
    public Host(HostOptions options, Game game = null) {
      if (afield_abi() != 1)
        throw new NotSupportedException("Afield.cs and afield_c are of different versions.");
      this.game = game;
      self = GCHandle.Alloc(this);
      IntPtr[] texts = Array.ConvertAll(
        new[] { options.Level, options.LevelJson, options.Rig, options.RigJson, options.Record },
        NewText);
      var native = new Options {
        Level = texts[0], LevelJson = texts[1], Rig = texts[2], RigJson = texts[3],
        Record = texts[4], Seed = options.Seed, Synthetic = options.Synthetic ? 1 : 0,
        Answer = game == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(Callback),
        User = GCHandle.ToIntPtr(self),
      };
      int result = afield_host_create(ref native, out handle);
      foreach (IntPtr text in texts) Marshal.FreeHGlobal(text);
      if (result != 0) Release();
      Check(result);
    }

    /// <summary>The name is its key in the rig. The role is "head" or "player2/gun".</summary>
    public uint AddStream(string name, string role) {
      uint stream;
      Check(afield_host_add_stream(handle, Utf8(name), Utf8(role), 0, out stream));
      return stream;
    }

    // A sample with no time, or a past one, goes to the next tick.
    public void PushPose(uint stream, Vec3? positionM, Quat? q, double timeS = 0) =>
      Check(afield_host_push_pose(handle, stream, timeS, Numbers(positionM),
        q == null ? null : new[] { q.Value.X, q.Value.Y, q.Value.Z, q.Value.W }));
    public void PushImu(uint stream, Vec3? gyroRadps, Vec3? accelMps2, Vec3? magUt, double timeS = 0) =>
      Check(afield_host_push_imu(handle, stream, timeS,
        Numbers(gyroRadps), Numbers(accelMps2), Numbers(magUt)));
    public void PushFix(uint stream, double latDeg, double lonDeg, double heightM = double.NaN,
              double horizontalSigmaM = double.NaN, double timeS = 0) =>
      Check(afield_host_push_fix(handle, stream, timeS, latDeg, lonDeg, heightM, horizontalSigmaM));
    public void PushButton(uint stream, uint button, bool pressed, double timeS = 0) =>
      Check(afield_host_push_button(handle, stream, timeS, button, pressed ? 1 : 0));
    public void PushAxes(uint stream, double[] values, double timeS = 0) =>
      Check(afield_host_push_axes(handle, stream, timeS, values, (UIntPtr)values.Length));
    public void PushCommand(uint stream, string name, Fields arguments = null, double timeS = 0) =>
      Check(afield_host_push_command(handle, stream, timeS, Utf8(name),
        arguments == null ? null : Utf8(JsonData.Write(arguments))));

    /// <summary>Plays one tick. What the game throws comes out here, and ends the run.</summary>
    public void Step() => Check(afield_host_step(handle));
    /// <summary>Plays every tick that ends by then, in seconds since the run began.</summary>
    public void StepTo(double timeS) => Check(afield_host_step_to(handle, timeS));

    public int RateHz => Progress().RateHz;
    /// <summary>The end of the last tick.</summary>
    public double TimeS => Progress().TimeS;

    /// <summary>For drawing, between steps. A time after TimeS is predicted.</summary>
    public TrackedPose PoseAt(string role, double timeS) {
      NativePose pose;
      Check(afield_host_pose(handle, Utf8(role), timeS, out pose));
      return new TrackedPose {
        PositionM = pose.PositionM, Rotation = pose.Rotation,
        Quality = (Quality)pose.Quality, AgeS = pose.AgeS,
      };
    }

    /// <summary>Those of the last Step or StepTo, as `afield export` gives them.</summary>
    public List<JsonData> Events() {
      IntPtr lines;
      Check(afield_host_events_json(handle, out lines));
      return new List<JsonData>(Array.ConvertAll(
        TextAt(lines).Split(new[] { '\n' }, StringSplitOptions.RemoveEmptyEntries), JsonData.Parse));
    }

    /// <summary>What a built-in game shows that player.</summary>
    public JsonData Scene(int player = 1) {
      IntPtr scene;
      Check(afield_host_scene_json(handle, player, out scene));
      return JsonData.Parse(TextAt(scene));
    }

    /// <summary>Plays one last tick and completes the trace. It throws if that is not whole.</summary>
    public void Dispose() {
      if (!self.IsAllocated) return;
      if (answering) throw new InvalidOperationException("Dispose of a Host between steps.");
      int result = afield_host_destroy(handle);
      Release();
      Check(result);
    }

    readonly Game game;
    readonly ulong handle;
    GCHandle self;
    IntPtr answer;
    [ThreadStatic] static bool answering;
    [ThreadStatic] static Exception thrown;

    void Release() {
      self.Free();
      Marshal.FreeHGlobal(answer);
    }

    NativeProgress Progress() {
      NativeProgress progress;
      Check(afield_host_progress(handle, out progress));
      return progress;
    }

    static void Check(int result) {
      if (result == 0) return;
      Exception cause = thrown;
      thrown = null;
      if (cause != null) ExceptionDispatchInfo.Capture(cause).Throw();
      throw new AfieldException(result, TextAt(afield_error()));
    }

    // IL2CPP can call back only a static method with an attribute of this name.
    sealed class MonoPInvokeCallbackAttribute : Attribute { public MonoPInvokeCallbackAttribute(Type t) { } }
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate IntPtr AnswerFunction(IntPtr user, IntPtr line);
    static readonly AnswerFunction Callback = Answer;

    [MonoPInvokeCallback(typeof(AnswerFunction))]
    static IntPtr Answer(IntPtr user, IntPtr line) {
      var host = (Host)GCHandle.FromIntPtr(user).Target;
      answering = true;
      try {
        IntPtr text = NewText(host.game.Answer(JsonData.Parse(TextAt(line))));
        Marshal.FreeHGlobal(host.answer);
        return host.answer = text;
      } catch (Exception exception) {
        thrown = exception;
        return IntPtr.Zero;
      } finally {
        answering = false;
      }
    }

    static double[] Numbers(Vec3? v) => v == null ? null : new[] { v.Value.X, v.Value.Y, v.Value.Z };
    static byte[] Utf8(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

    static IntPtr NewText(string text) {
      if (text == null) return IntPtr.Zero;
      byte[] bytes = Utf8(text);
      IntPtr memory = Marshal.AllocHGlobal(bytes.Length);
      Marshal.Copy(bytes, 0, memory, bytes.Length);
      return memory;
    }

    static string TextAt(IntPtr memory) {
      int length = 0;
      while (Marshal.ReadByte(memory, length) != 0) ++length;
      var bytes = new byte[length];
      Marshal.Copy(memory, bytes, 0, length);
      return Encoding.UTF8.GetString(bytes);
    }

    [StructLayout(LayoutKind.Sequential)]
    struct Options {
      public IntPtr Level, LevelJson, Rig, RigJson;
      public ulong Seed;
      public IntPtr Record;
      public int Synthetic;
      public IntPtr Answer, User, GameJson;
    }

    [StructLayout(LayoutKind.Sequential)]
    struct NativeProgress { public long Ticks; public double TimeS; public ulong Hash; public int RateHz, Ended; }

    [StructLayout(LayoutKind.Sequential)]
    struct NativePose {
      public Vec3 PositionM;
      public Quat Rotation;
      public Vec3 VelocityMps, SpinRadps;
      public double AgeS, PositionSigmaM;
      public int Quality, PositionQuality, OrientationQuality;
    }

    const string Library = "afield_c";
    [DllImport(Library)] static extern int afield_abi();
    [DllImport(Library)] static extern IntPtr afield_error();
    [DllImport(Library)] static extern int afield_host_create(ref Options options, out ulong host);
    [DllImport(Library)] static extern int afield_host_destroy(ulong host);
    [DllImport(Library)] static extern int afield_host_add_stream(
      ulong host, byte[] name, byte[] role, uint flags, out uint stream);
    [DllImport(Library)] static extern int afield_host_push_pose(
      ulong host, uint stream, double t, double[] position, double[] quat);
    [DllImport(Library)] static extern int afield_host_push_imu(
      ulong host, uint stream, double t, double[] gyro, double[] accel, double[] mag);
    [DllImport(Library)] static extern int afield_host_push_fix(
      ulong host, uint stream, double t, double lat, double lon, double height, double sigma);
    [DllImport(Library)] static extern int afield_host_push_button(
      ulong host, uint stream, double t, uint button, int pressed);
    [DllImport(Library)] static extern int afield_host_push_axes(
      ulong host, uint stream, double t, double[] values, UIntPtr count);
    [DllImport(Library)] static extern int afield_host_push_command(
      ulong host, uint stream, double t, byte[] name, byte[] arguments);
    [DllImport(Library)] static extern int afield_host_step(ulong host);
    [DllImport(Library)] static extern int afield_host_step_to(ulong host, double t);
    [DllImport(Library)] static extern int afield_host_progress(ulong host, out NativeProgress progress);
    [DllImport(Library)] static extern int afield_host_pose(ulong host, byte[] role, double t, out NativePose pose);
    [DllImport(Library)] static extern int afield_host_events_json(ulong host, out IntPtr json);
    [DllImport(Library)] static extern int afield_host_scene_json(ulong host, int player, out IntPtr json);
  }

  /// <summary>A value that afield wrote. A member that is missing is null, so paths can be
  /// chained. Unity and Godot have no JSON library in common.</summary>
  public struct JsonData {
    public bool IsNull => value == null;
    public bool Flag => (bool)value;
    public double Number => (double)value;
    public double NumberOr(double fallback) => IsNull ? fallback : Number;
    public string Text => (string)value;
    public Vec3 Vector => new Vec3(this[0].Number, this[1].Number, this[2].Number);
    public List<JsonData> Items => (List<JsonData>)value ?? new List<JsonData>();
    public IEnumerable<string> Keys => ((Fields)value ?? new Fields()).Keys;
    public JsonData this[int index] => Items[index];
    public JsonData this[string key] =>
      new JsonData { value = !IsNull && ((Fields)value).ContainsKey(key) ? ((Fields)value)[key] : null };
    public override string ToString() => Write(value);

    object value;
    static readonly CultureInfo Plain = CultureInfo.InvariantCulture;

    // afield writes no space between tokens.
    internal static JsonData Parse(string text) { int at = 0; return new JsonData { value = Read(text, ref at) }; }

    static object Read(string text, ref int at) {
      int from = at;
      char first = text[at++];
      if (first == '"') {
        while (text[at] != '"') at += text[at] == '\\' ? 2 : 1;
        return System.Text.RegularExpressions.Regex.Unescape(text.Substring(from + 1, at++ - from - 1));
      }
      if (first == '[' || first == '{') {
        List<JsonData> items = first == '[' ? new List<JsonData>() : null;
        Fields members = first == '{' ? new Fields() : null;
        for (; text[at] != ']' && text[at] != '}'; at += text[at] == ',' ? 1 : 0) {
          object item = Read(text, ref at);
          if (items != null) { items.Add(new JsonData { value = item }); continue; }
          ++at;
          members[(string)item] = Read(text, ref at);
        }
        ++at;
        return (object)items ?? members;
      }
      while (at < text.Length && text[at] != ',' && text[at] != ']' && text[at] != '}') ++at;
      if (first == 't' || first == 'f') return first == 't';
      return first == 'n' ? null : (object)double.Parse(text.Substring(from, at - from), NumberStyles.Float, Plain);
    }

    internal static string Write(object value) {
      if (value is JsonData) value = ((JsonData)value).value;
      if (value is Vec3) value = new[] { ((Vec3)value).X, ((Vec3)value).Y, ((Vec3)value).Z };
      if (value == null) return "null";
      if (value is bool) return (bool)value ? "true" : "false";
      if (value is string || value is Enum || value is char) {
        var quoted = new StringBuilder("\"");
        foreach (char c in value.ToString()) {
          if (c < ' ' || c == '"' || c == '\\') quoted.Append("\\u").Append(((int)c).ToString("x4", Plain));
          else quoted.Append(c);
        }
        return quoted.Append('"').ToString();
      }
      var parts = new List<string>();
      if (value is IDictionary) {
        foreach (DictionaryEntry member in (IDictionary)value)
          parts.Add(Write(Convert.ToString(member.Key, Plain)) + ":" + Write(member.Value));
        return "{" + string.Join(",", parts) + "}";
      }
      if (value is IEnumerable) {
        foreach (object item in (IEnumerable)value) parts.Add(Write(item));
        return "[" + string.Join(",", parts) + "]";
      }
      double number = value is IConvertible ? Convert.ToDouble(value, Plain) : double.NaN;
      if (double.IsNaN(number) || double.IsInfinity(number))
        throw new ArgumentException($"JSON cannot hold the {value.GetType().Name} {value}.");
      return number.ToString("G17", Plain);
    }
  }
}
