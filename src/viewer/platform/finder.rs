//! Opens what the Finder hands over: by Open With, a double click, or a drop on the Dock's icon. These files are no
//! arguments, but a message to the application's delegate. assets/Info.plist says which kinds are taken.

use std::sync::OnceLock;

use objc2::runtime::{AnyObject, Imp, Sel};
use objc2::{MainThreadMarker, ffi, sel};
use objc2_app_kit::NSApplication;
use objc2_foundation::{NSArray, NSDictionary, NSURL, NSUserDefaults, ns_string};
use winit::event_loop::EventLoopProxy;

use crate::viewer::app::Signal;
use crate::viewer::request::Request;

type OpenUrls = extern "C-unwind" fn(&AnyObject, Sel, &NSApplication, &NSArray<NSURL>);

static SIGNALS: OnceLock<EventLoopProxy<Signal>> = OnceLock::new();

/// Call this after the event loop is made and before it runs, since the first files come while the app is launching.
///
/// winit 0.30 documents setting a delegate of one's own, but has one itself, and panics once that is replaced. So the
/// method is added to winit's.
pub fn listen(signals: EventLoopProxy<Signal>) {
    let Some(application) = MainThreadMarker::new().map(NSApplication::sharedApplication) else { return };
    let Some(delegate) = application.delegate() else { return };
    SIGNALS.get_or_init(|| signals);
    leave_arguments_alone();

    let object: &AnyObject = delegate.as_ref();
    let class = std::ptr::from_ref(object.class()).cast_mut();
    // SAFETY: the function and the encoding both have the selector's signature: two objects, and no result.
    unsafe {
        let method = std::mem::transmute::<OpenUrls, Imp>(open_urls);
        ffi::class_addMethod(class, sel!(application:openURLs:), method, c"v@:@@".as_ptr());
    }
    // AppKit may note what a delegate answers to when it is set.
    application.setDelegate(None);
    application.setDelegate(Some(&delegate));
}

/// AppKit would also hand over the paths of a command line, which would open them again without their options.
fn leave_arguments_alone() {
    let no: &AnyObject = ns_string!("NO");
    let defaults = NSDictionary::from_slices(&[ns_string!("NSTreatUnknownArgumentsAsOpen")], &[no]);
    // SAFETY: the dictionary holds only strings, as a property list may.
    unsafe { NSUserDefaults::standardUserDefaults().registerDefaults(&defaults) };
}

extern "C-unwind" fn open_urls(_: &AnyObject, _: Sel, _: &NSApplication, urls: &NSArray<NSURL>) {
    let paths: Vec<_> = urls.iter().filter_map(|url| url.to_file_path()).collect();
    if let Some(signals) = SIGNALS.get().filter(|_| !paths.is_empty()) {
        // Sending fails only after the window has closed.
        _ = signals.send_event(Signal::Ask(Request::OpenTogether(paths)));
    }
}
