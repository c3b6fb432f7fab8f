using System.Diagnostics;
using System.Runtime.InteropServices;
using Harness.Agent.Editing;

namespace Harness.BadApp;

internal sealed unsafe partial class GtkToolkit : IToolkit
{
    private const int GDK_WINDOW_TYPE_HINT_SPLASHSCREEN = 4;

    private static Action? _tick;

    public void Repeat(Action tick)
    {
        _tick = tick;
        g_timeout_add(20, &Tick, 0);
    }

    public void ShowSplash(TimeSpan length)
    {
        gtk_init(0, 0);
        var splash = gtk_window_new(0);
        gtk_window_set_title(splash, "Loading");
        gtk_window_set_type_hint(splash, GDK_WINDOW_TYPE_HINT_SPLASHSCREEN);
        gtk_widget_show_now(splash);
        for (var shown = Stopwatch.StartNew(); shown.Elapsed < length; Thread.Sleep(5))
            gtk_main_iteration_do(0);
        gtk_widget_destroy(splash);
    }

    public void ShowModalDialog(nint owner, string title, Action shown)
    {
        var dialog = gtk_dialog_new();
        gtk_window_set_title(dialog, title);
        gtk_window_set_transient_for(dialog, owner);
        gtk_window_set_modal(dialog, 1);
        gtk_widget_show_now(dialog);
        shown();
    }

    public bool TryTakeFocus(nint window)
    {
        gtk_window_present(window);
        return gtk_window_is_active(window) != 0;
    }

    public void Crash() => abort();

    [UnmanagedCallersOnly]
    private static int Tick(nint data)
    {
        _tick?.Invoke();
        return 1;
    }

    [LibraryImport("libc")]
    private static partial void abort();

    [LibraryImport("libglib-2.0.so.0")]
    private static partial void g_timeout_add(uint ms, delegate* unmanaged<nint, int> tick, nint data);

    [LibraryImport(GtkEditor.Gtk)]
    private static partial void gtk_init(nint count, nint arguments);

    [LibraryImport(GtkEditor.Gtk)]
    private static partial void gtk_main_iteration_do(int blocks);

    [LibraryImport(GtkEditor.Gtk)]
    private static partial nint gtk_window_new(int type);

    [LibraryImport(GtkEditor.Gtk)]
    private static partial nint gtk_dialog_new();

    [LibraryImport(GtkEditor.Gtk, StringMarshalling = StringMarshalling.Utf8)]
    private static partial void gtk_window_set_title(nint window, string title);

    [LibraryImport(GtkEditor.Gtk)]
    private static partial void gtk_window_set_type_hint(nint window, int hint);

    [LibraryImport(GtkEditor.Gtk)]
    private static partial void gtk_window_set_transient_for(nint window, nint owner);

    [LibraryImport(GtkEditor.Gtk)]
    private static partial void gtk_window_set_modal(nint window, int isModal);

    [LibraryImport(GtkEditor.Gtk)]
    private static partial void gtk_window_present(nint window);

    [LibraryImport(GtkEditor.Gtk)]
    private static partial int gtk_window_is_active(nint window);

    [LibraryImport(GtkEditor.Gtk)]
    private static partial void gtk_widget_show_now(nint widget);

    [LibraryImport(GtkEditor.Gtk)]
    private static partial void gtk_widget_destroy(nint widget);
}
