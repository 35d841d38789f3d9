#include <utility>

#include "absl/strings/str_split.h"
#include "core/base/status_macros.h"
#include "io/devices/byte_driver.h"
#include "io/devices/drivers.h"
#include "io/devices/serial_port.h"
#include "io/formats/table/printed_table_decoder.h"

namespace afield {
namespace {

class ImuProtocol final : public DeviceProtocol {
 public:
  ImuProtocol(TableOptions options, int baud) : options_(std::move(options)), baud_(baud) {}

  std::unique_ptr<Decoder> MakeDecoder() override {
    return MakePrintedTableDecoder("", options_, header_);
  }

  void Route(const Channel& channel, const Reading& /*reading*/, DeviceLink& /*link*/,
             std::vector<StreamId>& streams) override {
    // Two sensors' readings in one stream would be nonsense.
    if (!device_) device_ = channel.device;
    if (channel.device == device_) streams.push_back(0);
  }

  std::string WhySilent(StreamId /*stream*/, const Symptoms& symptoms) const override {
    if (std::string why = WhyPortIsUseless(symptoms, baud_); !why.empty()) return why;
    if (symptoms.report.why_empty.empty()) {
      return Cat("text comes, but no rows of readings.", FirstFault(symptoms.report),
                 " Have the device print numbers with commas between them.");
    }
    if (header_.empty() && options_.columns.empty()) {
      return "rows come, but no header has said what their columns are. Reset the device so that "
             "it prints one, or name them, as in '?columns=t[ms],gx,gy,gz,ax[g],ay[g],az[g]'.";
    }
    return InUriTerms(symptoms.report.why_empty);
  }

 private:
  const TableOptions options_;
  const int baud_;
  std::string header_;
  std::optional<std::string> device_;
};

}  // namespace

MadeDriver MakeImuDriver(DevicePlan& plan) {
  const DeviceUri& uri = plan.uris.front();
  AFIELD_ASSIGN_OR_RETURN(const int baud, BaudOf(uri, 115200));
  TableOptions options{.may_be_poses = false};
  if (const std::string* columns = uri.Find("columns")) {
    options.columns = absl::StrSplit(*columns, ',');
  }
  AFIELD_ASSIGN_OR_RETURN(options.time_unit, uri.Choice("time_unit", "s ms us ns"));
  AFIELD_ASSIGN_OR_RETURN(options.quat_order, uri.Choice("quat_order", "xyzw wxyz"));
  return MakeSerialDriver(plan, baud, std::make_unique<ImuProtocol>(std::move(options), baud));
}

}  // namespace afield
