"""Makes synthetic exports in the shape of real ones, and times each reader three times in turn."""
import datetime, json, os, random, statistics, subprocess, sys, time

SIZE = 1 << 30
START = datetime.datetime(2026, 3, 31, 8)
BARE_PASS = "import csv, sys\nfor row in csv.reader(open(sys.argv[1], newline='', encoding='utf-8-sig')): pass"
random.seed(1)


def quoted(cells):
    return ",".join('"' + str(cell).replace('"', '""') + '"' for cell in cells)


def esxtop():
    """A host with 64 threads and 8 VMs of 8 vCPUs, among 500 other worlds."""
    times = ["% Used", "% Run", "% System", "% Wait", "% VmWait", "% Ready", "% Idle", "% Overlap", "% CoStop", "% Max Limited", "% Swap Wait"]
    names = [rf"Physical Cpu({cpu})\{name}" for cpu in [*range(64), "_Total"] for name in ["% Processor Time", "% Util Time", "% Core Util Time"]]
    names += [rf"Memory\{name} MBytes" for name in ["Machine", "Free", "Swap Used", "Memctl Current"]]
    names += [rf"Physical Disk Adapter(vmhba{n})\{name}" for n in range(4) for name in ["Commands/sec", "Reads/sec", "Writes/sec", "Average Guest MilliSec/Command"]]
    for vm in range(8):
        names += [rf"Group Cpu({vm}:rdsh{vm})\{name}" for name in times]
        names += [rf"Vcpu({vm}:rdsh{vm}:{n}:vmx-vcpu-{n}:rdsh{vm})\{name}" for n in range(8) for name in times]
        names += [rf"Virtual Disk(rdsh{vm})\{name}" for name in ["Reads/sec", "Writes/sec", "Average MilliSec/Read", "Average MilliSec/Write"]]
    names += [rf"Vcpu({n}:helper:{n}:helper)\{name}" for n in range(100, 700) for name in times]
    yield quoted(["(PDH-CSV 4.0) (UTC)(0)"] + ["\\\\esx01\\" + name for name in names]) + ",\n"
    rows = [quoted(f"{random.choice([0, 0, 100 * random.random()]):.2f}" for _ in names) for _ in range(50)]
    for n in range(sys.maxsize):
        yield f'"{START + datetime.timedelta(seconds=5 * n):%m/%d/%Y %H:%M:%S}",{rows[n % 50]},\n'


def procmon():
    """All 27 columns, mostly registry operations on 20,000 keys."""
    yield "\ufeff" + quoted("Time of Day,Process Name,PID,Operation,Path,Result,Detail,Date & Time,Relative Time,Duration,Completion Time,Event Class,Sequence,Image Path,Company,"
                            "Description,Version,User,Authentication ID,Session,Command Line,TID,Virtualized,Integrity,Category,Parent PID,Architecture".split(",")) + "\r\n"
    rows = []
    for n in range(20000):
        operation = random.choice(["RegQueryValue", "RegQueryValue", "RegOpenKey", "RegQueryKey", "RegCloseKey", "RegSetValue", "CreateFile", "ReadFile"])
        process, registry = f"process{n % 40}.exe", operation.startswith("Reg")
        rows.append(quoted([
            process, 1000 + n % 40, operation, rf"HKLM\SOFTWARE\Microsoft\Windows\Component{n}\Settings\Value" if registry else rf"C:\Windows\System32\file{n}.dll",
            random.choice(["SUCCESS", "SUCCESS", "NAME NOT FOUND"]), "Type: REG_DWORD, Length: 4, Data: 1", "3/31/2026 8:00:00 AM", "00:00:00.0234403",
            f"{random.random() / 1000:.7f}", "8:00:00.8182355 AM", "Registry" if registry else "File System", "n/a", rf"C:\WINDOWS\System32\{process}", "Microsoft Corporation",
            "Host Process for Windows Services", "10.0.18362.1 (WinBuild.160101.0800)", r"NT AUTHORITY\SYSTEM", "00000000:000003e7", 0, rf'"C:\WINDOWS\System32\{process}" -k netsvcs',
            6772, "False", "System", "Write" if "Set" in operation else "Read", 644, "64-bit"]))
    for n in range(sys.maxsize):
        yield f'"8:{n // 600000 % 60:02}:{n // 10000 % 60:02}.{n % 10000:04}000 AM",{rows[n % 20000]}\r\n'


def timed(*command):
    started = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.monotonic() - started, usage.ru_maxrss / 1024, output


harness, scratch = sys.argv[1:]
figures = {}
for kind in esxtop, procmon:
    path, rows = os.path.join(scratch, "synthetic.csv"), -1
    with open(path, "wb") as file:
        for line in kind():
            rows += 1
            file.write(line.encode())
            if file.tell() >= SIZE:
                break
        os.fsync(file.fileno())
    rounds = [(timed(sys.executable, "-c", BARE_PASS, path), timed(harness, "import", path, "--json")) for _ in range(3)]
    assert json.loads(rounds[0][1][2])["files"][0]["rows"] == rows
    python, ours = (statistics.median(round_[side][0] for round_ in rounds) for side in (0, 1))
    figures[kind.__name__] = {"python_s": round(python, 1), "import_s": round(ours, 2), "speed_ratio": round(python / ours, 1), "peak_mb": round(max(each[1][1] for each in rounds))}

# TRACE may name a real trace, which is repeated to the same size, and OTHER the vdi-harness of another build.
if "TRACE" in os.environ:
    with open(os.environ["TRACE"], "rb") as real:
        header, body = real.read().split(b"\n", 1)
    with open(path, "wb") as file:
        file.write(header + b"\n")
        while file.tell() < SIZE:
            file.write(body)
        os.fsync(file.fileno())
    builds = {"import_s": harness} | ({"other_s": os.environ["OTHER"]} if "OTHER" in os.environ else {})
    rounds = [{name: timed(build, "import", path, "--json")[0] for name, build in builds.items()} for _ in range(5)]
    figures["trace"] = {name: round(statistics.median(each[name] for each in rounds), 2) for name in builds}
print(json.dumps(figures))
