---@meta swaplab
-- swaplab's Lua API, for editors. docs/lua.md is generated from this file.

---# lab

---@class swaplab
---@field args string[] What follows `--` on the command line.
local lab = {}

---Sets the window and the swap chain. Before the first wait it decides how the window opens; later it is an action.
---@param settings swaplab.Configuration
---@return true?, string?
function lab.configure(settings) end

---Opens a further window on the same device, and returns it once it has had its frame. It starts with the command line's policies. The limit is 64 windows.
---@param settings? swaplab.WindowConfiguration
---@return swaplab.Window?, string?
function lab.create_window(settings) end

---All windows in order of creation. `lab.window` is the first; `lab.swapchain`, `lab.on` and the rest mean that one.
---@return swaplab.Window[]
function lab.get_windows() end

---Calls `handler`, as a task, for each event. If it returns false before any wait, the default is suppressed.
---@param event swaplab.EventName
---@param handler fun(event: swaplab.Event): any
---@return swaplab.Handle
function lab.on(event, handler) end

---Runs `body` beside the caller, starting at once.
---@param body fun()
---@return swaplab.Handle
function lab.task(body) end

---Seconds since the run began.
---@return number
function lab.now() end

---Ends the run with this exit status (0).
---@param status? integer
function lab.quit(status) end

---Asks the stack. To find out, `stretch` shows one frame at half size, and `exclusive` goes fullscreen and back, so these must be asked from a task.
---@param feature swaplab.Feature
---@return boolean
function lab.supports(feature) end

---Running counts and frame figures. In a test, all but `frames` start with the test.
---@return swaplab.Stats
function lab.stats() end

---Starts every window's frame figures afresh: `fps` and the fields after it. The counts go on.
function lab.reset_stats() end

---Says that this test breaks Windows' rules `count` (1) times. It fails for any other number.
---@param count? integer
function lab.expect_violation(count) end

---@class swaplab.Configuration: swaplab.WindowProperties, swaplab.ChainSettings
---@field width? integer Of the client area, 1 to 16384.
---@field height? integer

---@class swaplab.WindowConfiguration: swaplab.Configuration
---@field x? integer Of the frame's corner; for a child, within its parent's client area. With only one of x and y, the other is 0.
---@field y? integer
---@field parent? swaplab.Window Makes it a child, which can be resized, moved, limited, checked and captured, and has no title, style or state.

---@class swaplab.Options
---@field wait? boolean False makes an action return at once. Window actions still happen in order.

---@class swaplab.Handle
---@field cancel fun(self?: swaplab.Handle) Ends the task or removes the handler.

---@alias swaplab.Feature "blit"|"debug_layer"|"exclusive"|"fences"|"frame_statistics"|"hdr10"|"host"|"layer"|"mode_change"|"msaa"|"multiple_nodes"|"queues"|"remove_device"|"scaling_none"|"scrgb"|"second_adapter"|"second_monitor"|"size_loop"|"source_size"|"stamp"|"stretch"|"tearing"|"window"

---@class swaplab.Stats
---@field frames integer Presented.
---@field resizes integer The host's ResizeBuffers and ResizeBuffers1 calls.
---@field recreations integer The host's swap chains after the first.
---@field skipped integer Presents that gave WAS_STILL_DRAWING.
---@field device_resets integer Recoveries from a lost device.
---@field violations integer Of Windows' rules.
---@field memory integer The process's private bytes; under Wine, its working set. With `--target`, the program's, and without `--layer` the only figure.
---@field handles integer The process's handles, counted when read.
---@field references integer To the device; each live Direct3D object holds one.
---@field leaks integer References that were left when a device was released.
---@field debug_errors integer From the debug layer.
---@field rebuild_seconds number In all rebuilds.
---@field drain_seconds number The part of that spent waiting for the GPU.
---@field refresh number The period of the display that frames are paced for.
---@field fps number Over the run.
---@field fps_low_1 number The rate over the longest 1% of times from Present to Present.
---@field fps_low_01 number The same for 0.1%.
---@field stutters integer Frames shown over 1.75 times the recent average interval, and 4 ms more, after the one before.
---@field latency_p50 number From a frame's start to the display, in seconds.
---@field latency_p99 number
---@field missed integer Frames shown after the blank that they were started for.
---@field dropped integer Frames never shown.
---@field torn integer
---@field pacing_error number In seconds.
---@field modelled boolean Whether the display times come from the model.
---@field lua number Lua's mean seconds a frame; measured only with `--csv`.

---# lab.wait

---@class swaplab.WaitCalls
lab.wait = {}

---Until `count` (1) more frames have been presented. None are while the window is minimised.
---@param count? integer
---@return true?, string?
function lab.wait.frames(count) end

---@param seconds number
---@return true
function lab.wait.seconds(seconds) end

---Until the next such event. It also sees those that this task's last action raised.
---@param name swaplab.EventName
---@param options? swaplab.Timeout
---@return swaplab.Event?, string?
function lab.wait.event(name, options) end

---Until `condition` returns a true value, which it passes on. It is asked each frame, and at least every 10 ms.
---@param condition fun(): any
---@param options? swaplab.Timeout
---@return any, string?
function lab.wait.condition(condition, options) end

---@class swaplab.Timeout
---@field timeout? number Seconds, after which the result is nil and a reason.

---# lab.window

---Every window has these fields and methods. Once it is destroyed, all its calls, and those in progress, return nil and say that it is stale. One that has given up after repeated failures answers its actions and its waits for frames with the reason.
---@class swaplab.Window
---@field swapchain swaplab.SwapChain
---@field scene swaplab.SceneCalls
---@field policy swaplab.PolicyCalls
---@field screen swaplab.ScreenCalls
---@field check swaplab.CheckCalls A picture check leaves out what other windows of swaplab's cover.
---@field wait swaplab.WaitCalls
lab.window = {}

---Like `lab.on`, for this window's events. device_lost and device_restored reach every window.
---@param event swaplab.EventName
---@param handler fun(event: swaplab.Event): any
---@return swaplab.Handle
function lab.window:on(event, handler) end

---Like `lab.stats`, with this window's frames and rebuilds.
---@return swaplab.Stats
function lab.window:get_stats() end

---Destroys the window and its children at once, and ends their handlers. The first window cannot be destroyed.
---@return true?, string?
function lab.window:destroy() end

---Sizes the client area, within the limits. A window in another state becomes normal first.
---@param width integer
---@param height integer
---@param options? swaplab.Options
---@return true?, string?
function lab.window:resize(width, height, options) end

---Puts the frame's top-left corner there. A window in another state becomes normal first.
---@param x integer
---@param y integer
---@param options? swaplab.Options
---@return true?, string?
function lab.window:move(x, y, options) end

---Drags a normal window with the mouse, through Win32's size loop. Where there is none, or the mouse cannot reach, it sends the same messages.
---@param drag swaplab.Drag
---@return true?, string?
function lab.window:drag(drag) end

---@param options? swaplab.Options
---@return true?, string?
function lab.window:minimize(options) end

---@param options? swaplab.Options
---@return true?, string?
function lab.window:maximize(options) end

---One step back: out of minimised, else out of fullscreen, else out of maximised.
---@param options? swaplab.Options
---@return true?, string?
function lab.window:restore(options) end

---`"off"` puts the window and the display mode back exactly as they were.
---@param kind "borderless"|"exclusive"|"off"
---@param options? swaplab.FullscreenOptions
---@return true?, string?
function lab.window:fullscreen(kind, options) end

---Presses a key with any of `alt+`, `ctrl+` and `shift+`. Keys: a to z, 0 to 9, f1 to f12, enter, escape, space, tab, backspace, pause, insert, delete, home, end, pageup, pagedown, left, right, up, down, plus, minus, comma, period.
---@param keys string
---@param options? swaplab.Options
---@return true?, string?
function lab.window:press(keys, options) end

---False activates a small white window in the monitor's corner, which checks leave out.
---@param focused boolean
---@param options? swaplab.Options
---@return true?, string?
function lab.window:focus(focused, options) end

---A new style keeps the client area, and makes a maximised or minimised window normal.
---@param properties swaplab.WindowProperties
---@return true?, string?
function lab.window:set(properties) end

---Asks the window to close, as its button does. By default that ends the run for the first window, and destroys any other.
---@param options? swaplab.Options
---@return true?, string?
function lab.window:close(options) end

---Of the client area; while minimised, the last real one.
---@return integer width, integer height
function lab.window:size() end

---@return integer x, integer y
function lab.window:position() end

---@return integer
function lab.window:dpi() end

---@return "normal"|"minimized"|"maximized"|"borderless"|"exclusive"
function lab.window:state() end

---@return boolean
function lab.window:focused() end

---The number of the monitor that holds most of the window.
---@return integer?, string?
function lab.window:monitor() end

---@class swaplab.WindowProperties: swaplab.Options
---@field title? string
---@field style? "resizable"|"fixed"|"frameless"
---@field min_size? integer[]|false Limits bind drags and `:resize`, and apply to the client area. False clears one.
---@field max_size? integer[]|false
---@field aspect? integer[]|false As in `{ 16, 9 }`.
---@field step? integer[]|false The size is a multiple of this.

---@class swaplab.Drag: swaplab.Options
---@field edge? "left"|"right"|"top"|"bottom"|"top-left"|"top-right"|"bottom-left"|"bottom-right"|"caption"|"close"|string The default is bottom-right. The close button can only be held.
---@field to? integer[] A client size; for the caption, a position.
---@field path? integer[][] Several, in turn.
---@field steps? integer To each place (20).
---@field rate? number Steps a second (120).
---@field hold? number Seconds to keep still before letting go.
---@field each? fun(step: integer, x: integer, y: integer) Called once each step has had its frame.

---@class swaplab.FullscreenOptions: swaplab.Options
---@field monitor? integer
---@field mode? swaplab.Mode

---# lab.monitors

lab.monitors = {}

---The connected monitors, the primary one first.
---@return swaplab.Monitor[]
function lab.monitors.list() end

---For this run only: the mode is put back however the run ends.
---@param index integer
---@param mode swaplab.Mode
---@param options? swaplab.Options
---@return true?, string?
function lab.monitors.set_mode(index, mode, options) end

---Sends the messages of a change of scale, 100 to 500%. The second result is `"simulated"`.
---@param index integer
---@param percent integer
---@param options? swaplab.Options
---@return true?, string?
function lab.monitors.set_scale(index, percent, options) end

---Sends the messages of a monitor going or coming back. The second result is `"simulated"`.
---@param index integer
---@param connected boolean
---@param options? swaplab.Options
---@return true?, string?
function lab.monitors.connect(index, connected, options) end

---@class swaplab.Mode
---@field width integer
---@field height integer
---@field hz? integer

---@class swaplab.Area
---@field x integer
---@field y integer
---@field width integer
---@field height integer

---@class swaplab.Monitor: swaplab.Mode
---@field index integer
---@field x integer
---@field y integer
---@field hz integer
---@field dpi integer
---@field primary boolean
---@field work_area swaplab.Area The monitor without the taskbar.
---@field modes swaplab.Mode[]

---# lab.swapchain

---@class swaplab.SwapChain
---@field raw swaplab.Raw DXGI's own calls.
lab.swapchain = {}

---The swap chain as it is now: `width`, `height` and the keys of `:configure`.
---@return swaplab.Desc
function lab.swapchain:desc() end

---Takes the cheapest step that gives these settings. What the machine will not build is taken back.
---@param settings swaplab.ChainSettings
---@return true?, string?
function lab.swapchain:configure(settings) end

---Sizes the buffers, and suspends the resize policy until the window's size next changes.
---@param width integer
---@param height integer
---@param options? swaplab.Options
---@return true?, string?
function lab.swapchain:resize(width, height, options) end

---Destroys the swap chain and makes another.
---@param options? swaplab.Options
---@return true?, string?
function lab.swapchain:recreate(options) end

---The next frame's back buffer, as 8-bit sRGB.
---@return swaplab.Image?, string?
function lab.swapchain:capture() end

---@class swaplab.ChainSettings: swaplab.Options
---@field api? "d3d12"|"d3d11" In each such list, the first is the default. A change is a new device, so only the first window sets it.
---@field buffers? integer 2 (the default) to 16; with a blit effect, also 1.
---@field format? "rgba8"|"bgra8"|"rgb10a2"|"rgba16f"|"rgba8_srgb"|"bgra8_srgb" The last two need a blit effect.
---@field effect? "flip_discard"|"flip_sequential"|"discard"|"sequential" The last two are the blit effects, which need d3d11.
---@field samples? integer Of the buffers themselves: 1 (the default) to 16. More than 1 needs the effect discard.
---@field scaling? "none"|"stretch" The default is stretch for a chain that cannot have none.
---@field tearing? boolean
---@field waitable? boolean
---@field latency? integer Of a waitable chain: 1 (the default) to 16.
---@field device_latency? integer A Direct3D 11 device's maximum frame latency, for chains that are not waitable: 1 to 16 (3).
---@field color_space? "auto"|"srgb"|"scrgb"|"hdr10" scrgb needs rgba16f, and hdr10 needs rgb10a2. auto is scrgb for rgba16f where the stack has it.
---@field srgb_view? boolean Draw through an sRGB view of an 8-bit buffer.
---@field queues? integer Present queues, given to the buffers in turn by ResizeBuffers1 and spread over the device's nodes.
---@field create? "desc1"|"legacy"|"with_device" CreateSwapChainForHwnd, CreateSwapChain or D3D11CreateDeviceAndSwapChain. Chains from the last two always stretch.
---@field rebuild? "resize"|"recreate" What to do where ResizeBuffers would be enough.

---@class swaplab.Desc: swaplab.ChainSettings
---@field width integer
---@field height integer
---@field do_not_wait? boolean With `--layer`: whether the last Present had that flag.

---# lab.swapchain.raw

---Each call returns its result's name. The host drains and lets go of its own buffers first, and takes the chain back with its next frame. A format or flag is DXGI's number or a name; flags may be a list of names.
---@class swaplab.RawCalls
local raw = {}

---Draws the scene and presents it. Flags: test, do_not_sequence, restart, do_not_wait, tearing.
---@param interval? integer
---@param flags? swaplab.Flags
---@return string
function raw.Present(interval, flags) end

---What is left out is 0. Formats: the four, unknown, rgba8_srgb, bgra8_srgb, xr_bias. Flags: allow_mode_switch, waitable, foreground_layer, tearing, nonprerotated, gdi_compatible, restricted_content, restrict_shared_resource_driver, display_only, fullscreen_video, yuv_video.
---@param buffers? integer
---@param width? integer
---@param height? integer
---@param format? string|integer
---@param flags? swaplab.Flags
---@return string
function raw.ResizeBuffers(buffers, width, height, format, flags) end

---With a node mask for each buffer, and the number of its queue (1).
---@param buffers? integer
---@param width? integer
---@param height? integer
---@param format? string|integer
---@param flags? swaplab.Flags
---@param masks? integer[]
---@param queues? integer[]
---@return string
function raw.ResizeBuffers1(buffers, width, height, format, flags, masks, queues) end

---@param mode swaplab.RawDescription
---@return string
function raw.ResizeTarget(mode) end

---The host keeps the state that this leaves.
---@param fullscreen boolean
---@param monitor? integer
---@return string
function raw.SetFullscreenState(fullscreen, monitor) end

---@return string, boolean?
function raw.GetFullscreenState() end

---Holds a buffer until its `:Release()`, or until the host must rebuild.
---@param index integer
---@return string, swaplab.HeldBuffer?
function raw.GetBuffer(index) end

---@return integer
function raw.GetCurrentBackBufferIndex() end

---@return swaplab.RawDescription
function raw.GetDesc1() end

---Releases the script's buffers and views too. On Direct3D 11 it neither unbinds the script's view nor flushes (R126).
---@return string
function raw.ReleaseSwapChain() end

---What is left out is as in the host's default chain, but with stretch scaling.
---@param description? swaplab.RawDescription
---@return string
function raw.CreateSwapChainForHwnd(description) end

---The same, through DXGI_SWAP_CHAIN_DESC.
---@param description? swaplab.RawDescription
---@return string
function raw.CreateSwapChain(description) end

---@param latency integer
---@return string
function raw.SetMaximumFrameLatency(latency) end

---@return string, integer?
function raw.GetMaximumFrameLatency() end

---Waits on the latency object, for up to a second.
---@param milliseconds? integer
---@return "WAIT_OBJECT_0"|"WAIT_TIMEOUT"|"WAIT_FAILED"
function raw.WaitForFrameLatency(milliseconds) end

---@param width integer
---@param height integer
---@return string
function raw.SetSourceSize(width, height) end

---@param space string|integer
---@return string
function raw.SetColorSpace1(space) end

---@param space string|integer
---@return string, boolean?
function raw.CheckColorSpaceSupport(space) end

---The second result is the present count.
---@return string, integer?
function raw.GetFrameStatistics() end

---@return string, integer?
function raw.GetLastPresentCount() end

---Flags: no_window_changes, no_alt_enter, no_print_screen.
---@param flags? swaplab.Flags
---@return string
function raw.MakeWindowAssociation(flags) end

---Binds a view as the render target, which holds its buffer even after the view's release (R12). nil unbinds it, and so does the next frame. Like the next two, it returns true, or nil and a reason on Direct3D 12.
---@param view? swaplab.HeldView
---@return true?, string?
function raw.OMSetRenderTargets(view) end

---Unbinds everything from the immediate context.
---@return true?, string?
function raw.ClearState() end

---Completes the destruction of a released chain whose buffer is not bound (R126).
---@return true?, string?
function raw.Flush() end

---@class swaplab.Raw: swaplab.RawCalls
---@field unchecked swaplab.RawCalls The same calls, answered by the runtime even where validation would refuse.

---@alias swaplab.Flags integer|string|string[]

---@class swaplab.HeldBuffer
---@field Release fun(self: swaplab.HeldBuffer): true?, string?
---@field CreateRenderTargetView fun(self: swaplab.HeldBuffer): string?, swaplab.HeldView? The result's name and a view, which holds the buffer too. nil and a reason on Direct3D 12.

---@class swaplab.HeldView
---@field Release fun(self: swaplab.HeldView): true?, string?

---@class swaplab.RawDescription
---@field width? integer
---@field height? integer
---@field buffers? integer
---@field format? string|integer
---@field flags? swaplab.Flags
---@field effect? string|integer discard, sequential, flip_sequential or flip_discard.
---@field scaling? string|integer stretch, none or aspect_ratio_stretch.
---@field samples? integer
---@field quality? integer
---@field usage? swaplab.Flags shader_input, render_target_output, back_buffer, unordered_access.
---@field alpha_mode? string|integer unspecified, premultiplied, straight or ignore.
---@field stereo? boolean
---@field fullscreen? boolean
---@field refresh? integer[] A fraction, as in `{ 60000, 1001 }`.
---@field scanline_order? string|integer unspecified, progressive, upper_field_first or lower_field_first.
---@field mode_scaling? string|integer unspecified, centered or stretched.

---# lab.device, lab.queue and fences

lab.device = {}

---The adapter in use, with `nodes`, `debug`, `tearing` and `wine`.
---@return swaplab.Adapter
function lab.device:info() end

---The fastest first. The default is the first that is not software, if there is one.
---@return swaplab.Adapter[]
function lab.device:adapters() end

---Moves to an adapter, given by number, by part of its name, or as `"warp"`.
---@param adapter integer|string|swaplab.Adapter
---@param options? swaplab.Options
---@return true?, string?
function lab.device:use(adapter, options) end

---A fence at 0; Direct3D 11 has none. Once its device is gone, its calls return nil and say that it is stale.
---@return swaplab.Fence?, string?
function lab.device:fence() end

---Loses the device and waits for the recovery. The second result is `"removed"`, or `"injected"` where the runtime cannot; or `"exited"` for a program under `--on-device-loss exit`.
---@param options? swaplab.Options
---@return true?, string?
function lab.device:remove(options) end

---@class swaplab.Adapter
---@field index integer
---@field name string
---@field vendor integer
---@field id integer
---@field memory integer Dedicated bytes.
---@field software boolean
---@field in_use? boolean
---@field api? "d3d12"|"d3d11"
---@field nodes? integer
---@field debug? boolean
---@field tearing? boolean
---@field wine? string Wine's version.

lab.queue = {}

---Has the queue set the fence once the work so far is done.
---@param fence swaplab.Fence
---@param value integer
---@return true?, string?
function lab.queue:signal(fence, value) end

---Stalls the queue until the fence reaches the value. Tasks go on meanwhile.
---@param fence swaplab.Fence
---@param value integer
---@return true?, string?
function lab.queue:wait(fence, value) end

---Waits for the work so far, for 15 s unless told otherwise.
---@param options? swaplab.Timeout
---@return true?, string?
function lab.queue:flush(options) end

---@class swaplab.Fence
local fence = {}

---@return integer?, string?
function fence:value() end

---Sets it from the CPU.
---@param value integer
---@return true?, string?
function fence:signal(value) end

---Waits for it, for 15 s unless told otherwise.
---@param value integer
---@param options? swaplab.Timeout
---@return true?, string?
function fence:wait(value, options) end

---# lab.fault

lab.fault = {}

---Puts a result in place of a Direct3D or DXGI call's own.
---@param fault? swaplab.Fault
---@return true?, string?
function lab.fault.inject(fault) end

---Switches on or off what Windows does only at times. A condition lasts until `clear`, or the end of the test.
---@param conditions swaplab.Conditions
---@return true?, string?
function lab.fault.simulate(conditions) end

---Drops all faults and conditions, and returns how many faults had not run out.
---@return integer
function lab.fault.clear() end

---Each call that can be failed, with how often it has been made in this run, or in this test.
---@return table<string, integer>
function lab.fault.calls() end

---@class swaplab.Fault
---@field call? string The API's own name (Present). A fault in GetCompletedValue is a fence at UINT64_MAX.
---@field result? string|integer A name or an HRESULT (DXGI_ERROR_DEVICE_REMOVED).
---@field after? integer Calls to let through first (0).
---@field times? number How many to fail (1); `math.huge` for all.
---@field window? swaplab.Window Count and fail only this window's calls.

---@class swaplab.Conditions
---@field zero_statistics? boolean GetFrameStatistics succeeds with zeros.
---@field refuse_fullscreen? boolean Exclusive fullscreen is refused, as on WARP or in a remote session.
---@field revoke_fullscreen? boolean DXGI leaves exclusive fullscreen by itself.
---@field occluded? boolean Present returns DXGI_STATUS_OCCLUDED.
---@field unreported_color_spaces? boolean Only sRGB is reported, and the others can still be set.
---@field sdr_white_nits? number The checks take the desktop for an HDR one with this level. They cannot judge scRGB or HDR10 unless it is 80.
---@field late_vblank_ms? number Once: the virtual display's next vblank comes this late, up to 1000.
---@field debug_error? string Once: a debug layer's error, which fails a test.
---@field debug_warning? string Once: a debug layer's warning, which is logged.

---# lab.scene

---@class swaplab.SceneCalls
lab.scene = {}

---Changes what the next frame draws.
---@param scene swaplab.Scene
---@return true?, string?
function lab.scene.set(scene) end

---@class swaplab.Scene
---@field clear? number[] `{ r, g, b }`, sRGB from 0 to 1.
---@field vertices? number[][] Three a triangle, each `{ x, y, r, g, b }` or `{ x, y, z, r, g, b }`. x and y run from -1 to 1 across the shorter side, and z from 0 (near) to 1.
---@field spin? number Radians a second.
---@field msaa? integer 1, 2, 4, 8 or 16 samples.
---@field cpu_ms? number|(fun(frame: integer): number) Busy work in each frame, up to 1000.
---@field gpu_ms? number|(fun(frame: integer): number) Real GPU work, calibrated over the first few frames.
---@field shader? string|false An HLSL file with a pixel shader named main.

---# lab.screen, lab.check and images

---@class swaplab.ScreenCalls
lab.screen = {}

---The client area as the desktop shows it, once a fresh frame has arrived. With `now = true`, at once. With
---`stamp_only = true`, at once and only the frame stamp's corner, which is quicker.
---@param options? { now: boolean?, stamp_only: boolean? }
---@return swaplab.Image?, string?
function lab.screen.capture(options) end

---@class swaplab.CheckCalls
lab.check = {}

---Whether the screen shows a fresh frame of the scene, drawn for the window's size. If not, nil and what is wrong.
---@param options? swaplab.PictureOptions
---@return true?, string?
function lab.check.picture(options) end

---Compares a capture with a PNG file beside the calling script. The stamp is left out. `swaplab test --update` rewrites the file.
---@param path string
---@param options? swaplab.ReferenceOptions
---@return true?, string?
function lab.check.reference(path, options) end

---@class swaplab.PictureOptions
---@field as_asked? boolean Expect the size that the resize policy chose.
---@field timeout? number Seconds for the picture to come right (3).

---@class swaplab.ReferenceOptions
---@field image? swaplab.Image In place of the screen.
---@field tolerance? integer In each channel, out of 255 (2).
---@field pixels? integer How many may exceed it (0).

---@class swaplab.Image
local image = {}

---@return integer width, integer height
function image:size() end

---From 0, 0. Channels run from 0 to 255.
---@param x integer
---@param y integer
---@return integer r, integer g, integer b
function image:pixel(x, y) end

---What the frame stamp says, or nil.
---@return integer? width, integer? height, integer? frame
function image:stamp() end

---As PNG.
---@param path string
---@return true?, string?
function image:save(path) end

---# lab.policy

---@class swaplab.PolicyCalls
lab.policy = {}

---Chooses a built-in name, a file beside the script, or the policy itself. Returns the one that it replaces.
---@param policy string|swaplab.ResizePolicy
---@param options? table
---@return swaplab.ResizePolicy
function lab.policy.resize(policy, options) end

---@param policy string|swaplab.PresentPolicy
---@param options? table
---@return swaplab.PresentPolicy
function lab.policy.present(policy, options) end

---@alias swaplab.ResizePolicy fun(s: swaplab.ResizeState): integer?, integer?, ("crop"|"stretch")?

---@class swaplab.ResizeState
---@field width integer Of the client area; never 0.
---@field height integer
---@field buffer_width integer
---@field buffer_height integer
---@field dragging boolean
---@field idle number Seconds since the size changed.
---@field cpu number The latest finished frame's seconds.
---@field gpu number

---@class swaplab.PresentPolicy
---@field swapchain? swaplab.ChainSettings Lies over the script's settings, and leaves with the policy.
---@field start? fun(frame: swaplab.Frame): number? When to begin the frame. Nil or a past time is now; the limit is 10 s ahead.
---@field present? fun(frame: swaplab.Frame): integer, "tearing"? The sync interval, 0 to 4.

---@class swaplab.Frame
---@field index integer From 1.
---@field now number Fresh in each call.
---@field refresh number The display's period; with variable refresh, the shortest.
---@field next_vblank number The first blank that no queued frame has claimed, if the unfinished ones are on time; with variable refresh, the earliest possible.
---@field target number The blank that this frame was started for.
---@field queued integer Frames presented and not yet taken by the display.
---@field cpu number The latest finished frame's, from its start to Present.
---@field gpu number
---@field latency number
---@field missed boolean
---@field finished integer That frame's index, or 0.
---@field history table<integer, swaplab.PastFrame> The last 8 presented frames, each at its index % 8. The tables are reused.
---@field buffers integer The swap chain's count, which under the layer is the program's.
---@field variable_refresh boolean Live, true once the display has been seen to wait for frames.

---The last three fields are 0 until the GPU has finished the frame.
---@class swaplab.PastFrame
---@field start number
---@field present number When Present was called.
---@field gpu number Its GPU time.
---@field gpu_done number When the GPU finished it.
---@field flip number When the display or the compositor takes it, as predicted then.

---# Events

---@alias swaplab.EventName "frame"|"resize"|"move"|"state"|"drag_start"|"drag_end"|"focus"|"key"|"mouse"|"dpi"|"display"|"rebuild"|"device_lost"|"device_restored"|"close"

---Each field's note starts with the events that have it.
---@class swaplab.Event
---@field name swaplab.EventName All.
---@field time number All.
---@field window swaplab.Window All.
---@field index integer frame, which comes just before the frame is drawn.
---@field width integer frame, resize, drag_start, drag_end: the client area. display: the primary screen. rebuild: the buffers.
---@field height integer The same.
---@field x integer move: the window's corner. mouse: within the client area.
---@field y integer The same.
---@field state string state.
---@field previous string state.
---@field focused boolean focus.
---@field key string key, when it goes down.
---@field alt boolean key.
---@field ctrl boolean key.
---@field shift boolean key.
---@field repeated boolean key.
---@field action "move"|"down"|"up"|"wheel" mouse.
---@field button? "left"|"right"|"middle" mouse.
---@field wheel number mouse: notches.
---@field dpi integer dpi.
---@field simulated boolean dpi.
---@field step "nothing"|"targets"|"resize"|"recreate"|"device" rebuild.
---@field cause string rebuild: a setting's name, or start, size, fullscreen, display, dpi, style, shader, script, raw, failure or device_lost.
---@field buffers integer rebuild.
---@field format string rebuild.
---@field result string rebuild.
---@field drained number rebuild: seconds waiting for the GPU.
---@field duration number rebuild, device_restored: seconds in all.
---@field call string device_lost.
---@field reason string device_lost.
---@field injected boolean device_lost.
---@field adapter string device_restored.

return lab
