//! What categories put on classes that no file defines. Those classes' own methods are out of
//! sight, so only a well-known selector shows that one is replaced.

use std::cmp::Reverse;

use itertools::Itertools;

use super::classes::Classes;
use super::explanation::{AddedMethod, OutsideClass, ProcessReport, SystemOverride};
use super::methods::{Method, Origin};

/// `NSObject`'s, which every class has or inherits.
const OBJECT: &str = "+initialize +alloc +allocWithZone: +new +resolveClassMethod: \
    +resolveInstanceMethod: -init -dealloc -retain -release -autorelease -copy -mutableCopy -class \
    -description -debugDescription -hash -isEqual: -isKindOfClass: -respondsToSelector: \
    -conformsToProtocol: -doesNotRecognizeSelector: -forwardInvocation: \
    -forwardingTargetForSelector: -methodSignatureForSelector: -valueForKey: -setValue:forKey: \
    -valueForUndefinedKey: -setValue:forUndefinedKey: -setNilValueForKey: \
    -observeValueForKeyPath:ofObject:change:context: -awakeFromNib";

const VIEW_CONTROLLER: &str = "-loadView -viewDidLoad -viewWillAppear: -viewDidAppear: \
    -viewWillDisappear: -viewDidDisappear: -viewWillLayoutSubviews -viewDidLayoutSubviews \
    -didReceiveMemoryWarning -shouldAutorotate -supportedInterfaceOrientations \
    -preferredStatusBarStyle -prefersStatusBarHidden -presentViewController:animated:completion:";

const VIEW: &str = "-initWithFrame: -setFrame: -layoutSubviews -drawRect: -sizeThatFits: \
    -intrinsicContentSize -didMoveToSuperview -didMoveToWindow -hitTest:withEvent: \
    -pointInside:withEvent: -touchesBegan:withEvent: -touchesMoved:withEvent: \
    -touchesEnded:withEvent: -canPerformAction:withSender:";

const ARRAY: &str = "-count -firstObject -lastObject -objectAtIndex: -objectAtIndexedSubscript: \
    -descriptionWithLocale:";

const DICTIONARY: &str = "-count -objectForKey: -objectForKeyedSubscript: -descriptionWithLocale:";

const STRING: &str = "-length -containsString: -hasPrefix: -hasSuffix: -isEqualToString:";

/// The well-known methods of a class beyond `NSObject`'s. Only its name says what it inherits.
fn family(class: &str) -> &'static str {
    match class {
        "NSArray" | "NSMutableArray" => ARRAY,
        "NSDictionary" | "NSMutableDictionary" => DICTIONARY,
        "NSString" | "NSMutableString" => STRING,
        "UIAlertController"
        | "UIImagePickerController"
        | "UINavigationController"
        | "UISearchController"
        | "UITabBarController" => VIEW_CONTROLLER,
        "UIButton"
        | "UICollectionViewCell"
        | "UIControl"
        | "UILabel"
        | "UINavigationBar"
        | "UITabBar"
        | "UITableViewCell"
        | "UITextField"
        | "UIWindow"
        | "WKWebView" => VIEW,
        _ if class.starts_with("UI") && class.ends_with("ViewController") => VIEW_CONTROLLER,
        _ if class.starts_with("UI") && class.ends_with("View") => VIEW,
        _ => "",
    }
}

fn is_well_known(method: &Method) -> bool {
    let name = format!("{}{}", method.entry.sign, method.entry.selector);
    [OBJECT, family(method.class)].iter().flat_map(|it| it.split(' ')).any(|it| it == name)
}

pub(crate) fn list(classes: &Classes, methods: &[Method], report: &mut ProcessReport) {
    let added = |method: &Method| AddedMethod {
        method: method.to_string(),
        file: method.file.into(),
        may_be_merged: method.may_be_merged && method.origin != Origin::Unknown,
    };
    let outside = methods.iter().filter(|method| classes.outside.contains_key(method.key));
    let mut by_class = outside.into_group_map_by(|method| method.key);
    for (class, library) in &classes.outside {
        let mut methods = by_class.remove(class.as_str()).unwrap_or_default();
        methods.sort_by_cached_key(|it| (Reverse(is_well_known(it)), it.to_string()));
        let overrides = methods.iter().take_while(|method| is_well_known(method));
        report.system_overrides.extend(overrides.map(|method| SystemOverride {
            class: class.clone(),
            added: added(method),
            accepted: false,
            names: method.names(),
        }));
        report.outside_classes.push(OutsideClass {
            class: class.clone(),
            library: library.as_ref().map(ToString::to_string),
            methods: methods.into_iter().map(added).collect(),
        });
    }
}
