// Each include path of libclrt 0.1 still gives what it gave. A header comes before those that
// included it, so the name after it is its own. NEVER EDIT THIS FILE.
// clang-format off
// NOLINTBEGIN(misc-unused-using-decls)
#include <clrt/arrow/abi.hpp>
namespace named { using ::ArrowSchema; }
#include <clrt/clrt.h>
namespace named { using ::clrt_context; }
#include <clrt/runtime/error.hpp>
namespace named { using clrt::Error; }
#include <clrt/runtime/native.hpp>
namespace named { using ::cl_mem; }
#include <clrt/runtime/raw.hpp>
#include <clrt/runtime/device.hpp>
namespace named { using clrt::Device; }
#include <clrt/runtime/event.hpp>
namespace named { using clrt::Event; }
#include <clrt/runtime/range.hpp>
namespace named { using clrt::Range; }
#include <clrt/runtime/view.hpp>
namespace named { using clrt::View; }
#include <clrt/runtime/context.hpp>
namespace named { using clrt::Context; }
#include <clrt/primitives/column.hpp>
namespace named { using clrt::Column; }
#include <clrt/runtime/argument.hpp>
namespace named { using clrt::Local; }
#include <clrt/runtime/device_only_scope.hpp>
namespace named { using clrt::DeviceOnlyScope; }
#include <clrt/runtime/pinned_buffer.hpp>
namespace named { using clrt::PinnedBuffer; }
#include <clrt/runtime/queue.hpp>
namespace named { using clrt::Queue; }
#include <clrt/join/keys.hpp>
namespace named { using clrt::Keys; }
#include <clrt/primitives/fill.hpp>
namespace named { using clrt::fill; }
#include <clrt/primitives/shift.hpp>
namespace named { using clrt::rotate; }
#include <clrt/runtime/buffer.hpp>
namespace named { using clrt::Buffer; }
#include <clrt/runtime/kernel.hpp>
namespace named { using clrt::Kernel; }
#include <clrt/join/group_by.hpp>
namespace named { using clrt::GroupBy; }
#include <clrt/join/matches.hpp>
namespace named { using clrt::Matches; }
#include <clrt/primitives/copy.hpp>
namespace named { using clrt::duplicate; }
#include <clrt/primitives/gather.hpp>
namespace named { using clrt::gather; }
#include <clrt/primitives/select.hpp>
namespace named { using clrt::select; }
#include <clrt/runtime/transfer.hpp>
namespace named { using clrt::upload; }
#include <clrt/flow/run_until.hpp>
namespace named { using clrt::run_until; }
#include <clrt/runtime/program.hpp>
namespace named { using clrt::Program; }
#include <clrt/join/join.hpp>
namespace named { using clrt::JoinOptions; }
#include <clrt/join/lookup_table.hpp>
namespace named { using clrt::LookupTable; }
#include <clrt/flow/stream.hpp>
namespace named { using clrt::stream; }
#include <clrt/join/host_keys.hpp>
namespace named { using clrt::HostKeys; }
#include <clrt/linalg/scalar.hpp>
namespace named { using clrt::Scalar; }
#include <clrt/runtime/async_transfer.hpp>
namespace named { using clrt::Transfer; }
#include <clrt/runtime/zero_copy.hpp>
namespace named { using clrt::Mapping; }
#include <clrt/flow/step_log.hpp>
namespace named { using clrt::StepLog; }
#include <clrt/arrow/arrow_column.hpp>
namespace named { using clrt::ArrowColumn; }
#include <clrt/join/host_join.hpp>
namespace named { using clrt::HostJoinOptions; }
#include <clrt/linalg/expression.hpp>
namespace named { using clrt::Expression; }
#include <clrt/arrow/arrow_keys.hpp>
namespace named { using clrt::ArrowKeys; }
#include <clrt/arrow/arrow_join.hpp>
namespace named { using clrt::export_matches; }
#include <clrt/linalg/csr_matrix.hpp>
namespace named { using clrt::CsrMatrix; }
#include <clrt/linalg/vector.hpp>
namespace named { using clrt::axpy; }
#include <clrt/linalg/conjugate_gradients.hpp>
namespace named { using clrt::conjugate_gradients; }
#include <clrt/clrt.hpp>
// NOLINTEND(misc-unused-using-decls)
