// The source's side of the XDND protocol. Xlib's macros would spoil other files.
#include "support/desktop.hpp"
#include "support/scratch.hpp"

#include <X11/Xlib.h>

namespace kerf::test {

void Desktop::drop(const std::filesystem::path& file) {
  const std::unique_ptr<Display, int (*)(Display*)> connection(XOpenDisplay(nullptr), XCloseDisplay);
  Display* display = connection.get();
  const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
  ::Window target = 0;
  int ignored = 0;
  XGetInputFocus(display, &target, &ignored);
  const auto source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
  const auto send = [&](const char* type, long second, unsigned long third) {
    XEvent event{.xclient = {.type = ClientMessage,
                             .window = target,
                             .message_type = atom(type),
                             .format = 32,
                             .data = {.l = {static_cast<long>(source), second, static_cast<long>(third)}}}};
    XSendEvent(display, target, False, NoEventMask, &event);
  };
  send("XdndEnter", 5L << 24, atom("text/uri-list"));
  send("XdndPosition", 0, 0);
  send("XdndDrop", 0, CurrentTime);

  XEvent event;
  const auto arrives = [&](int type) {
    return eventually([&] { return XCheckTypedEvent(display, type, &event) != 0; });
  };
  if (!arrives(SelectionRequest)) return;
  const auto request = event.xselectionrequest;
  std::string list = "file://";
  for (const char letter : file.string()) list += letter == ' ' ? "%20" : std::string(1, letter);
  list += "\r\n";
  XChangeProperty(display, target, request.property, request.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(list.data()), static_cast<int>(list.size()));
  event = {.xselection = {.type = SelectionNotify,
                          .requestor = target,
                          .selection = request.selection,
                          .target = request.target,
                          .property = request.property}};
  XSendEvent(display, target, False, NoEventMask, &event);
  while (arrives(ClientMessage) && event.xclient.message_type != atom("XdndFinished")) continue;
}

}  // namespace kerf::test
