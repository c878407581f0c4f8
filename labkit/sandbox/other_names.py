"""Names that only some Pythons have, and where. Written by scripts/other_pythons.py."""

TABLE = """\
abc.abstractclassmethod(callable) 3.12 3.13 3.14 3.15
abc.abstractstaticmethod(callable) 3.12 3.13 3.14 3.15
annotationlib.ForwardRef.evaluate 3.14 3.15
array.array.clear 3.13 3.14 3.15
builtins.FrameLocalsProxy.copy 3.15
builtins.FrameLocalsProxy.get 3.15
builtins.FrameLocalsProxy.items 3.15
builtins.FrameLocalsProxy.keys 3.15
builtins.FrameLocalsProxy.pop 3.15
builtins.FrameLocalsProxy.setdefault 3.15
builtins.FrameLocalsProxy.update 3.15
builtins.FrameLocalsProxy.values 3.15
builtins.ImportCycleError 3.15
builtins.ImportError.name_from 3.12 3.13 3.14 3.15
builtins.PythonFinalizationError 3.13 3.14 3.15
builtins.async_generator.ag_state 3.15
builtins.async_generator.ag_suspended 3.12 3.13 3.14 3.15
builtins.bytearray.replace(count) 3.15
builtins.bytearray.resize 3.14 3.15
builtins.bytearray.take_bytes 3.15
builtins.bytes.replace(count) 3.15
builtins.code.co_branches 3.14 3.15
builtins.code.co_lnotab 3.11 3.12 3.13 3.14
builtins.compile(module) 3.15
builtins.complex.from_number 3.14 3.15
builtins.coroutine.cr_state 3.15
builtins.eval(globals) 3.13 3.14 3.15
builtins.eval(locals) 3.13 3.14 3.15
builtins.exec(globals) 3.13 3.14 3.15
builtins.exec(locals) 3.13 3.14 3.15
builtins.float.from_number 3.14 3.15
builtins.frame.f_generator 3.14 3.15
builtins.frozendict 3.15
builtins.generator.gi_state 3.15
builtins.int.is_integer 3.12 3.13 3.14 3.15 Colab
builtins.lazy_import.resolve 3.15
builtins.map(strict) 3.14 3.15
builtins.memoryview.count 3.14 3.15
builtins.memoryview.index 3.14 3.15
builtins.sentinel 3.15
builtins.str.replace(count) 3.13 3.14 3.15 Colab
builtins.tuple.count Colab
builtins.tuple.index Colab
builtins.zip(strict) 3.13 3.14 3.15
calendar.APRIL 3.12 3.13 3.14 3.15
calendar.AUGUST 3.12 3.13 3.14 3.15
calendar.DECEMBER 3.12 3.13 3.14 3.15
calendar.Day 3.12 3.13 3.14 3.15
calendar.FEBRUARY 3.12 3.13 3.14 3.15
calendar.HTMLCalendar.formatmonthpage 3.15
calendar.JANUARY 3.12 3.13 3.14 3.15
calendar.JULY 3.12 3.13 3.14 3.15
calendar.JUNE 3.12 3.13 3.14 3.15
calendar.MARCH 3.12 3.13 3.14 3.15
calendar.MAY 3.12 3.13 3.14 3.15
calendar.Month 3.12 3.13 3.14 3.15
calendar.NOVEMBER 3.12 3.13 3.14 3.15
calendar.OCTOBER 3.12 3.13 3.14 3.15
calendar.SEPTEMBER 3.12 3.13 3.14 3.15
calendar.standalone_month_abbr 3.15
calendar.standalone_month_name 3.15
collections.ChainMap.fromkeys(iterable) 3.11 3.12
collections.UserDict.get 3.12 3.13 3.14 3.15
collections.UserDict.popitem 3.15
collections.abc.Buffer 3.12 3.13 3.14 3.15
collections.abc.ByteString 3.11 3.12 3.13 3.14
copy.deepcopy(_nil) 3.11 3.12 3.13 3.14
copy.replace 3.13 3.14 3.15
csv.QUOTE_NOTNULL 3.12 3.13 3.14 3.15
csv.QUOTE_STRINGS 3.12 3.13 3.14 3.15
csv.reader(dialect) 3.13 3.14 3.15
csv.register_dialect(dialect) 3.13 3.14 3.15
csv.writer(dialect) 3.13 3.14 3.15
dataclasses.Field(doc) 3.14 3.15
dataclasses.Field.doc 3.14 3.15
dataclasses.field(doc) 3.14 3.15
dataclasses.make_dataclass(decorator) 3.14 3.15
dataclasses.make_dataclass(module) 3.12 3.13 3.14 3.15
datetime.date(day) 3.15
datetime.date(month) 3.15
datetime.date(year) 3.15
datetime.date.fromisocalendar(day) 3.15
datetime.date.fromisocalendar(week) 3.15
datetime.date.fromisocalendar(year) 3.15
datetime.date.strftime(format) 3.15
datetime.date.strptime 3.14 3.15
datetime.datetime(day) 3.15
datetime.datetime(fold) 3.15
datetime.datetime(hour) 3.15
datetime.datetime(microsecond) 3.15
datetime.datetime(minute) 3.15
datetime.datetime(month) 3.15
datetime.datetime(second) 3.15
datetime.datetime(tzinfo) 3.15
datetime.datetime(year) 3.15
datetime.datetime.astimezone(tz) 3.15
datetime.datetime.fromtimestamp(timestamp) 3.15
datetime.datetime.fromtimestamp(tz) 3.15
datetime.datetime.isoformat(sep) 3.15
datetime.datetime.isoformat(timespec) 3.15
datetime.time(fold) 3.15
datetime.time(hour) 3.15
datetime.time(microsecond) 3.15
datetime.time(minute) 3.15
datetime.time(second) 3.15
datetime.time(tzinfo) 3.15
datetime.time.isoformat(timespec) 3.15
datetime.time.strftime(format) 3.15
datetime.time.strptime 3.14 3.15
datetime.timedelta(days) 3.15
datetime.timedelta(hours) 3.15
datetime.timedelta(microseconds) 3.15
datetime.timedelta(milliseconds) 3.15
datetime.timedelta(minutes) 3.15
datetime.timedelta(seconds) 3.15
datetime.timedelta(weeks) 3.15
decimal.Decimal.from_number 3.14 3.15
decimal.IEEEContext 3.14 3.15
decimal.IEEE_CONTEXT_MAX_BITS 3.14 3.15
decimal.SPEC_VERSION 3.15
enum.Enum(value) 3.11
enum.EnumCheck(boundary) 3.11
enum.EnumCheck(module) 3.11
enum.EnumCheck(names) 3.11
enum.EnumCheck(qualname) 3.11
enum.EnumCheck(start) 3.11
enum.EnumCheck(type) 3.11
enum.EnumCheck(value) 3.11
enum.EnumDict 3.13 3.14 3.15
enum.Flag(value) 3.11
enum.FlagBoundary(boundary) 3.11
enum.FlagBoundary(module) 3.11
enum.FlagBoundary(names) 3.11
enum.FlagBoundary(qualname) 3.11
enum.FlagBoundary(start) 3.11
enum.FlagBoundary(type) 3.11
enum.FlagBoundary(value) 3.11
enum.IntEnum(value) 3.11
enum.IntFlag(value) 3.11
enum.ReprEnum(value) 3.11
enum.StrEnum(value) 3.11
enum.bin 3.15
enum.property.member 3.12 3.13 3.14 3.15
enum.show_flag_values 3.15
fractions.Fraction(_normalize) 3.11
fractions.Fraction.from_number 3.14 3.15
fractions.Fraction.is_integer 3.12 3.13 3.14 3.15
functools.Placeholder 3.14 3.15
functools.cmp_to_key(mycmp) 3.12 3.13 3.14 3.15
functools.reduce(initial) 3.15
glob.translate 3.13 3.14 3.15
heapq.heapify_max 3.14 3.15
heapq.heappop_max 3.14 3.15
heapq.heappush_max 3.14 3.15
heapq.heappushpop_max 3.14 3.15
heapq.heapreplace_max 3.14 3.15
inspect.AGEN_CLOSED 3.12 3.13 3.14 3.15
inspect.AGEN_CREATED 3.12 3.13 3.14 3.15
inspect.AGEN_RUNNING 3.12 3.13 3.14 3.15
inspect.AGEN_SUSPENDED 3.12 3.13 3.14 3.15
inspect.BufferFlags 3.12 3.13 3.14 3.15
inspect.BufferFlags.ANY_CONTIGUOUS 3.15
inspect.BufferFlags.CONTIG 3.15
inspect.BufferFlags.CONTIG_RO 3.15
inspect.BufferFlags.C_CONTIGUOUS 3.15
inspect.BufferFlags.FULL 3.15
inspect.BufferFlags.FULL_RO 3.15
inspect.BufferFlags.F_CONTIGUOUS 3.15
inspect.BufferFlags.INDIRECT 3.15
inspect.BufferFlags.RECORDS 3.15
inspect.BufferFlags.RECORDS_RO 3.15
inspect.BufferFlags.SIMPLE 3.15
inspect.BufferFlags.STRIDED 3.15
inspect.BufferFlags.STRIDED_RO 3.15
inspect.BufferFlags.STRIDES 3.15
inspect.CO_HAS_DOCSTRING 3.14 3.15
inspect.CO_METHOD 3.14 3.15
inspect.Signature.format 3.13 3.14 3.15
inspect.Signature.format(quote_annotation_strings) 3.14 3.15
inspect.Signature.from_callable(annotation_format) 3.14 3.15
inspect.formatannotation(quote_annotation_strings) 3.14 3.15
inspect.get_annotations(format) 3.14 3.15
inspect.getasyncgenlocals 3.12 3.13 3.14 3.15
inspect.getasyncgenstate 3.12 3.13 3.14 3.15
inspect.getdoc(fallback_to_class_doc) 3.15
inspect.getdoc(inherit_class_doc) 3.15
inspect.getfullargspec(annotation_format) 3.15
inspect.ispackage 3.14 3.15
inspect.markcoroutinefunction 3.12 3.13 3.14 3.15
inspect.signature(annotation_format) 3.14 3.15
io.Reader 3.14 3.15
io.Writer 3.14 3.15
itertools.batched 3.12 3.13 3.14 3.15
itertools.batched(strict) 3.13 3.14 3.15
itertools.product(repeat) 3.13 3.14 3.15
itertools.zip_longest(fillvalue) 3.13 3.14 3.15
joblib.parallel_config.unregister Colab
json.JSONDecoder(array_hook) 3.15
json.load(array_hook) 3.15
json.loads(array_hook) 3.15
logging.Logger.getChildren 3.12 3.13 3.14 3.15
logging.LoggerAdapter(merge_extra) 3.13 3.14 3.15
logging.getHandlerByName 3.12 3.13 3.14 3.15
logging.getHandlerNames 3.12 3.13 3.14 3.15
math.fma 3.13 3.14 3.15
math.fmax 3.15
math.fmin 3.15
math.isnormal 3.15
math.issubnormal 3.15
math.nextafter(steps) 3.12 3.13 3.14 3.15
math.signbit 3.15
math.sumprod 3.12 3.13 3.14 3.15
matplotlib.Axes.plot_date Colab
matplotlib.Axes.stackplot(hatch) Colab
matplotlib.BboxBase.is_bbox Colab
matplotlib.PolarAxes.set_yscale Colab
matplotlib.TransformNode.is_bbox Colab
matplotlib.cm.get_cmap Colab
matplotlib.pyplot.plot_date Colab
matplotlib.pyplot.stackplot(hatch) Colab
numpy.MaskedArray.tostring Colab
numpy.array2string(style) Colab
numpy.cdouble(imag) Colab
numpy.cdouble(real) Colab
numpy.complex128(imag) Colab
numpy.complex128(real) Colab
numpy.corrcoef(bias) Colab
numpy.corrcoef(ddof) Colab
numpy.finfo.smallest_normal Colab
numpy.generic.tostring Colab
numpy.in1d Colab
numpy.ma.column_stack(x) Colab
numpy.ma.corrcoef(bias) Colab
numpy.ma.corrcoef(ddof) Colab
numpy.ma.diagflat(x) Colab
numpy.ma.dstack(x) Colab
numpy.ma.hsplit(x) Colab
numpy.ma.hstack(x) Colab
numpy.ma.row_stack(x) Colab
numpy.ma.stack(x) Colab
numpy.ma.vstack(x) Colab
numpy.nanpercentile(interpolation) Colab
numpy.nanquantile(interpolation) Colab
numpy.ndarray.tostring Colab
numpy.ndindex.ndincr Colab
numpy.percentile(interpolation) Colab
numpy.quantile(interpolation) Colab
numpy.reshape(newshape) Colab
numpy.row_stack Colab
numpy.save(fix_imports) Colab
numpy.testing.run_threaded(iters) Colab
numpy.trapz Colab
operator.is_none 3.14 3.15
operator.is_not_none 3.14 3.15
os.path.ALLOW_MISSING 3.12 3.13 3.14 3.15
os.path.ALL_BUT_LAST 3.15
os.path.basename(p) 3.11 3.12 3.13 3.14
os.path.commonprefix(m) 3.11 3.12 3.13 3.14
os.path.dirname(p) 3.11 3.12 3.13 3.14
os.path.getatime(filename) 3.11 3.12 3.13 3.14
os.path.getctime(filename) 3.11 3.12 3.13 3.14
os.path.getmtime(filename) 3.11 3.12 3.13 3.14
os.path.getsize(filename) 3.11 3.12 3.13 3.14
os.path.isabs(s) 3.11 3.12 3.13 3.14
os.path.isdevdrive 3.13 3.14 3.15
os.path.isjunction 3.12 3.13 3.14 3.15
os.path.join(a) 3.11 3.12 3.13 3.14
os.path.normcase(s) 3.11 3.12 3.13 3.14
os.path.realpath(filename) 3.11 3.12 3.13 3.14
os.path.samefile(f1) 3.11 3.12 3.13 3.14
os.path.samefile(f2) 3.11 3.12 3.13 3.14
os.path.samestat(s1) 3.11 3.12 3.13 3.14
os.path.samestat(s2) 3.11 3.12 3.13 3.14
os.path.split(p) 3.11 3.12 3.13 3.14
os.path.splitdrive(p) 3.11 3.12 3.13 3.14
os.path.splitext(p) 3.11 3.12 3.13 3.14
os.path.splitroot 3.12 3.13 3.14 3.15
os.path.splitroot(p) 3.12 3.13 3.14
pandas.BaseGroupBy.get_group(obj) Colab
pandas.BaseGroupBy.grouper Colab
pandas.BaseOffset.is_anchored Colab
pandas.Categorical(fastpath) Colab
pandas.Categorical.to_list Colab
pandas.CategoricalIndex.argsort Colab
pandas.CategoricalIndex.searchsorted Colab
pandas.CategoricalIndex.tolist Colab
pandas.DataFrame.applymap Colab
pandas.DataFrame.groupby(axis) Colab
pandas.DataFrame.to_gbq Colab
pandas.DataFrameGroupBy.corrwith(axis) Colab
pandas.DataFrameGroupBy.dtypes Colab
pandas.DataFrameGroupBy.fillna Colab
pandas.DataFrameGroupBy.idxmax(axis) Colab
pandas.DataFrameGroupBy.idxmin(axis) Colab
pandas.DataFrameGroupBy.skew(axis) Colab
pandas.DataFrameGroupBy.take(axis) Colab
pandas.DatetimeIndex(closed) Colab
pandas.DatetimeIndex(normalize) Colab
pandas.DatetimeIndex.as_unit Colab
pandas.DatetimeIndex.dtype Colab
pandas.DatetimeIndexOpsMixin.format Colab
pandas.ExcelFile.parse(date_parser) Colab
pandas.ExtensionArray.fillna(method) Colab
pandas.GroupBy.cummax(axis) Colab
pandas.GroupBy.cummin(axis) Colab
pandas.GroupBy.cumprod(axis) Colab
pandas.GroupBy.cumsum(axis) Colab
pandas.GroupBy.diff(axis) Colab
pandas.GroupBy.pct_change(axis) Colab
pandas.GroupBy.pct_change(limit) Colab
pandas.GroupBy.rank(axis) Colab
pandas.GroupBy.shift(axis) Colab
pandas.Grouper.ax Colab
pandas.Grouper.grouper Colab
pandas.Grouper.groups Colab
pandas.Grouper.indexer Colab
pandas.Grouper.obj Colab
pandas.Index.fillna(downcast) Colab
pandas.Index.format Colab
pandas.Index.holds_integer Colab
pandas.Index.is_boolean Colab
pandas.Index.is_categorical Colab
pandas.Index.is_floating Colab
pandas.Index.is_integer Colab
pandas.Index.is_interval Colab
pandas.Index.is_numeric Colab
pandas.Index.is_object Colab
pandas.Index.sort Colab
pandas.MultiIndex(dtype) Colab
pandas.MultiIndex.fillna(downcast) Colab
pandas.MultiIndex.format Colab
pandas.NDArrayBackedExtensionArray.fillna(method) Colab
pandas.NDFrame.align(broadcast_axis) Colab
pandas.NDFrame.align(fill_axis) Colab
pandas.NDFrame.align(limit) Colab
pandas.NDFrame.align(method) Colab
pandas.NDFrame.backfill Colab
pandas.NDFrame.bfill(downcast) Colab
pandas.NDFrame.bool Colab
pandas.NDFrame.ewm(axis) Colab
pandas.NDFrame.expanding(axis) Colab
pandas.NDFrame.ffill(downcast) Colab
pandas.NDFrame.fillna(downcast) Colab
pandas.NDFrame.fillna(method) Colab
pandas.NDFrame.first Colab
pandas.NDFrame.interpolate(downcast) Colab
pandas.NDFrame.last Colab
pandas.NDFrame.pad Colab
pandas.NDFrame.pct_change(limit) Colab
pandas.NDFrame.replace(limit) Colab
pandas.NDFrame.replace(method) Colab
pandas.NDFrame.resample(axis) Colab
pandas.NDFrame.resample(kind) Colab
pandas.NDFrame.rolling(axis) Colab
pandas.NDFrame.swapaxes Colab
pandas.NamedAgg.aggfunc Colab
pandas.NamedAgg.column Colab
pandas.PeriodIndex(ordinal) Colab
pandas.Resampler.fillna Colab
pandas.Resampler.interpolate(downcast) Colab
pandas.Resampler.interpolate(inplace) Colab
pandas.Series(fastpath) Colab
pandas.Series.apply(convert_dtype) Colab
pandas.Series.groupby(axis) Colab
pandas.Series.map(arg) Colab
pandas.Series.ravel Colab
pandas.Series.view Colab
pandas.SeriesGroupBy.fillna Colab
pandas.SeriesGroupBy.idxmax(axis) Colab
pandas.SeriesGroupBy.idxmin(axis) Colab
pandas.SeriesGroupBy.skew(axis) Colab
pandas.SeriesGroupBy.take(axis) Colab
pandas.StataReader.close Colab
pandas.TimedeltaIndex(closed) Colab
pandas.TimedeltaIndex(unit) Colab
pandas.api.typing.DataFrameGroupBy(axis) Colab
pandas.api.typing.DatetimeIndexResamplerGroupby Colab
pandas.api.typing.Expanding(axis) Colab
pandas.api.typing.ExpandingGroupby Colab
pandas.api.typing.ExponentialMovingWindow(axis) Colab
pandas.api.typing.ExponentialMovingWindowGroupby Colab
pandas.api.typing.PeriodIndexResamplerGroupby Colab
pandas.api.typing.Resampler(axis) Colab
pandas.api.typing.Resampler(kind) Colab
pandas.api.typing.Rolling(axis) Colab
pandas.api.typing.RollingGroupby Colab
pandas.api.typing.SeriesGroupBy(axis) Colab
pandas.api.typing.TimeGrouper(axis) Colab
pandas.api.typing.TimeGrouper(kind) Colab
pandas.api.typing.TimedeltaIndexResamplerGroupby Colab
pandas.api.typing.Window(axis) Colab
pandas.errors.SettingWithCopyError Colab
pandas.errors.SettingWithCopyWarning Colab
pandas.read_csv(date_parser) Colab
pandas.read_csv(delim_whitespace) Colab
pandas.read_csv(infer_datetime_format) Colab
pandas.read_csv(keep_date_col) Colab
pandas.read_csv(verbose) Colab
pandas.read_excel(date_parser) Colab
pandas.read_fwf(dtype_backend) Colab
pandas.read_gbq Colab
pandas.read_parquet(use_nullable_dtypes) Colab
pandas.read_table(date_parser) Colab
pandas.read_table(delim_whitespace) Colab
pandas.read_table(infer_datetime_format) Colab
pandas.read_table(keep_date_col) Colab
pandas.read_table(verbose) Colab
pandas.to_datetime(infer_datetime_format) Colab
pandas.value_counts Colab
pathlib.Path.as_uri 3.13 3.14 3.15
pathlib.Path.copy 3.14 3.15
pathlib.Path.copy_into 3.14 3.15
pathlib.Path.cwd 3.11 3.12 3.14 3.15
pathlib.Path.exists 3.11 3.12 3.14 3.15
pathlib.Path.exists(follow_symlinks) 3.12 3.14 3.15
pathlib.Path.from_uri 3.13 3.14 3.15
pathlib.Path.glob(case_sensitive) 3.12 3.13 3.14 3.15
pathlib.Path.glob(recurse_symlinks) 3.13 3.14 3.15
pathlib.Path.group(follow_symlinks) 3.13 3.14 3.15
pathlib.Path.home 3.11 3.12 3.14 3.15
pathlib.Path.info 3.14 3.15
pathlib.Path.is_block_device 3.11 3.12 3.14 3.15
pathlib.Path.is_char_device 3.11 3.12 3.14 3.15
pathlib.Path.is_dir 3.11 3.12 3.14 3.15
pathlib.Path.is_dir(follow_symlinks) 3.14 3.15
pathlib.Path.is_fifo 3.11 3.12 3.14 3.15
pathlib.Path.is_file 3.11 3.12 3.14 3.15
pathlib.Path.is_file(follow_symlinks) 3.14 3.15
pathlib.Path.is_junction 3.12 3.13 3.14 3.15
pathlib.Path.is_socket 3.11 3.12 3.14 3.15
pathlib.Path.is_symlink 3.11 3.12 3.14 3.15
pathlib.Path.lchmod 3.11 3.12 3.14 3.15
pathlib.Path.link_to 3.11
pathlib.Path.lstat 3.11 3.12 3.14 3.15
pathlib.Path.mkdir(parent_mode) 3.15
pathlib.Path.move 3.14 3.15
pathlib.Path.move_into 3.14 3.15
pathlib.Path.owner(follow_symlinks) 3.13 3.14 3.15
pathlib.Path.read_bytes 3.11 3.12 3.14 3.15
pathlib.Path.read_text(newline) 3.13 3.14 3.15
pathlib.Path.rglob(case_sensitive) 3.12 3.13 3.14 3.15
pathlib.Path.rglob(recurse_symlinks) 3.13 3.14 3.15
pathlib.Path.samefile 3.11 3.12 3.14 3.15
pathlib.Path.walk 3.12 3.13 3.14 3.15
pathlib.Path.write_bytes 3.11 3.12 3.14 3.15
pathlib.PathBase.absolute 3.13
pathlib.PathBase.as_uri 3.13
pathlib.PathBase.chmod 3.13
pathlib.PathBase.cwd 3.13
pathlib.PathBase.exists 3.13
pathlib.PathBase.expanduser 3.13
pathlib.PathBase.from_uri 3.13
pathlib.PathBase.glob 3.13
pathlib.PathBase.group 3.13
pathlib.PathBase.hardlink_to 3.13
pathlib.PathBase.home 3.13
pathlib.PathBase.is_block_device 3.13
pathlib.PathBase.is_char_device 3.13
pathlib.PathBase.is_dir 3.13
pathlib.PathBase.is_fifo 3.13
pathlib.PathBase.is_file 3.13
pathlib.PathBase.is_junction 3.13
pathlib.PathBase.is_mount 3.13
pathlib.PathBase.is_socket 3.13
pathlib.PathBase.is_symlink 3.13
pathlib.PathBase.iterdir 3.13
pathlib.PathBase.lchmod 3.13
pathlib.PathBase.lstat 3.13
pathlib.PathBase.mkdir 3.13
pathlib.PathBase.open 3.13
pathlib.PathBase.owner 3.13
pathlib.PathBase.read_bytes 3.13
pathlib.PathBase.read_text 3.13
pathlib.PathBase.readlink 3.13
pathlib.PathBase.rename 3.13
pathlib.PathBase.replace 3.13
pathlib.PathBase.resolve 3.13
pathlib.PathBase.rglob 3.13
pathlib.PathBase.rmdir 3.13
pathlib.PathBase.samefile 3.13
pathlib.PathBase.stat 3.13
pathlib.PathBase.symlink_to 3.13
pathlib.PathBase.touch 3.13
pathlib.PathBase.unlink 3.13
pathlib.PathBase.walk 3.13
pathlib.PathBase.write_bytes 3.13
pathlib.PathBase.write_text 3.13
pathlib.PurePath.as_posix 3.11 3.12 3.14 3.15
pathlib.PurePath.full_match 3.14 3.15
pathlib.PurePath.is_relative_to(other) 3.14 3.15
pathlib.PurePath.is_reserved 3.11 3.12 3.13 3.14
pathlib.PurePath.match 3.11 3.12 3.14 3.15
pathlib.PurePath.match(case_sensitive) 3.12 3.14 3.15
pathlib.PurePath.relative_to(other) 3.14 3.15
pathlib.PurePath.relative_to(walk_up) 3.12 3.13 3.14 3.15
pathlib.PurePath.stem 3.11 3.12 3.14 3.15
pathlib.PurePath.suffix 3.11 3.12 3.14 3.15
pathlib.PurePath.suffixes 3.11 3.12 3.14 3.15
pathlib.PurePath.with_segments 3.12 3.14 3.15
pathlib.PurePath.with_stem 3.11 3.12 3.14 3.15
pathlib.PurePath.with_suffix 3.11 3.12 3.14 3.15
pathlib.PurePathBase.anchor 3.13
pathlib.PurePathBase.as_posix 3.13
pathlib.PurePathBase.drive 3.13
pathlib.PurePathBase.full_match 3.13
pathlib.PurePathBase.is_absolute 3.13
pathlib.PurePathBase.is_relative_to 3.13
pathlib.PurePathBase.joinpath 3.13
pathlib.PurePathBase.match 3.13
pathlib.PurePathBase.name 3.13
pathlib.PurePathBase.parent 3.13
pathlib.PurePathBase.parents 3.13
pathlib.PurePathBase.parser 3.13
pathlib.PurePathBase.parts 3.13
pathlib.PurePathBase.relative_to 3.13
pathlib.PurePathBase.root 3.13
pathlib.PurePathBase.stem 3.13
pathlib.PurePathBase.suffix 3.13
pathlib.PurePathBase.suffixes 3.13
pathlib.PurePathBase.with_name 3.13
pathlib.PurePathBase.with_segments 3.13
pathlib.PurePathBase.with_stem 3.13
pathlib.PurePathBase.with_suffix 3.13
pathlib.UnsupportedOperation 3.13 3.14 3.15
pathlib.WindowsPath.is_mount 3.11
pprint.PrettyPrinter(expand) 3.15
pprint.pformat(expand) 3.15
pprint.pprint(expand) 3.15
random.Random.binomialvariate 3.12 3.13 3.14 3.15
random.binomialvariate 3.12 3.13 3.14 3.15
re.Pattern.match(endpos) 3.11 3.12 3.13 3.14
re.Pattern.match(pos) 3.11 3.12 3.13 3.14
re.Pattern.match(string) 3.11 3.12 3.13 3.14
re.Pattern.prefixmatch 3.15
re.PatternError 3.13 3.14 3.15
re.RegexFlag(boundary) 3.11
re.RegexFlag(module) 3.11
re.RegexFlag(names) 3.11
re.RegexFlag(qualname) 3.11
re.RegexFlag(start) 3.11
re.RegexFlag(type) 3.11
re.RegexFlag(value) 3.11
re.RegexFlag.A 3.15
re.RegexFlag.I 3.15
re.RegexFlag.L 3.15
re.RegexFlag.M 3.15
re.RegexFlag.NOFLAG 3.15
re.RegexFlag.S 3.15
re.RegexFlag.TEMPLATE 3.11 3.12
re.RegexFlag.U 3.15
re.RegexFlag.X 3.15
re.prefixmatch 3.15
re.template 3.11 3.12
sklearn.BaseSearchCV.inverse_transform(Xt) Colab
sklearn.DetCurveDisplay.from_predictions(y_pred) Colab
sklearn.GroupsConsumerMixin.set_split_request Colab
sklearn.KBinsDiscretizer.inverse_transform(Xt) Colab
sklearn.LearningCurveDisplay.from_estimator Colab
sklearn.LearningCurveDisplay.plot Colab
sklearn.LeaveOneGroupOut.get_n_splits Colab
sklearn.LeaveOneGroupOut.set_split_request Colab
sklearn.LeaveOneGroupOut.split Colab
sklearn.LeaveOneOut.get_n_splits Colab
sklearn.LeavePGroupsOut.get_n_splits Colab
sklearn.LeavePGroupsOut.set_split_request Colab
sklearn.LeavePGroupsOut.split Colab
sklearn.LeavePOut.get_n_splits Colab
sklearn.LogisticRegressionCV.set_score_request(sample_weight) Colab
sklearn.MultiTaskElasticNetCV.fit Colab
sklearn.MultiTaskLassoCV.fit Colab
sklearn.PassiveAggressiveClassifier.fit Colab
sklearn.PassiveAggressiveClassifier.partial_fit Colab
sklearn.PassiveAggressiveClassifier.set_fit_request Colab
sklearn.PassiveAggressiveClassifier.set_partial_fit_request Colab
sklearn.PassiveAggressiveClassifier.set_score_request Colab
sklearn.PassiveAggressiveRegressor.fit Colab
sklearn.PassiveAggressiveRegressor.partial_fit Colab
sklearn.PassiveAggressiveRegressor.set_fit_request Colab
sklearn.PassiveAggressiveRegressor.set_score_request Colab
sklearn.Pipeline.inverse_transform(Xt) Colab
sklearn.PrecisionRecallDisplay.from_predictions(y_pred) Colab
sklearn.PredefinedSplit.get_n_splits Colab
sklearn.PredefinedSplit.split Colab
sklearn.RepeatedStratifiedKFold.split Colab
sklearn.RocCurveDisplay.from_predictions(y_pred) Colab
sklearn.StackingClassifier.fit(sample_weight) Colab
sklearn.StackingClassifier.set_fit_request Colab
sklearn.StackingRegressor.fit(sample_weight) Colab
sklearn.StackingRegressor.fit_transform(sample_weight) Colab
sklearn.StackingRegressor.set_fit_request Colab
sklearn.StratifiedGroupKFold.set_split_request Colab
sklearn.StratifiedKFold.split Colab
sklearn.StratifiedShuffleSplit.split Colab
sklearn.TimeSeriesSplit.split Colab
sklearn.TunedThresholdClassifierCV.get_metadata_routing Colab
sklearn.TunedThresholdClassifierCV.predict Colab
sklearn.TunedThresholdClassifierCV.set_score_request Colab
sklearn.ValidationCurveDisplay.from_estimator Colab
sklearn.ValidationCurveDisplay.plot Colab
sklearn.VotingClassifier.fit(sample_weight) Colab
sklearn.VotingClassifier.set_fit_request Colab
sklearn.VotingRegressor.fit(sample_weight) Colab
sklearn.VotingRegressor.set_fit_request Colab
sklearn._BaseRidgeCV.cv_values_ Colab
sklearn._RepeatedSplits.get_n_splits Colab
sklearn._RepeatedSplits.split Colab
sklearn._RidgeClassifierMixin.classes_ Colab
sklearn._UnsupportedGroupCVMixin.split Colab
sklearn.base.check_array(force_all_finite) Colab
sklearn.base.validate_data Colab
sklearn.compose.ColumnTransformer(force_int_remainder_cols) Colab
sklearn.compose.make_column_transformer(force_int_remainder_cols) Colab
sklearn.ensemble.AdaBoostClassifier(algorithm) Colab
sklearn.linear_model.ElasticNetCV(n_alphas) Colab
sklearn.linear_model.LassoCV(n_alphas) Colab
sklearn.linear_model.LogisticRegression(multi_class) Colab
sklearn.linear_model.LogisticRegression(n_jobs) Colab
sklearn.linear_model.LogisticRegression(penalty) Colab
sklearn.linear_model.LogisticRegressionCV(multi_class) Colab
sklearn.linear_model.LogisticRegressionCV(penalty) Colab
sklearn.linear_model.MultiTaskElasticNetCV(n_alphas) Colab
sklearn.linear_model.MultiTaskLassoCV(n_alphas) Colab
sklearn.linear_model.PassiveAggressiveClassifier Colab
sklearn.linear_model.PassiveAggressiveRegressor Colab
sklearn.linear_model.RidgeCV(store_cv_values) Colab
sklearn.linear_model.RidgeClassifierCV(store_cv_values) Colab
sklearn.linear_model.TheilSenRegressor(copy_X) Colab
sklearn.metrics.PrecisionRecallDisplay(estimator_name) Colab
sklearn.metrics.RocCurveDisplay(estimator_name) Colab
sklearn.metrics.brier_score_loss(y_prob) Colab
sklearn.metrics.class_likelihood_ratios(raise_warning) Colab
sklearn.metrics.fowlkes_mallows_score(sparse) Colab
sklearn.metrics.pairwise_distances(force_all_finite) Colab
sklearn.metrics.precision_recall_curve(probas_pred) Colab
sklearn.model_selection.KFold Colab
sklearn.model_selection.LearningCurveDisplay Colab
sklearn.model_selection.LeaveOneGroupOut Colab
sklearn.model_selection.LeaveOneOut Colab
sklearn.model_selection.LeavePGroupsOut Colab
sklearn.model_selection.LeavePOut Colab
sklearn.model_selection.ParameterGrid Colab
sklearn.model_selection.ParameterSampler Colab
sklearn.model_selection.PredefinedSplit Colab
sklearn.model_selection.RandomizedSearchCV Colab
sklearn.model_selection.RepeatedKFold Colab
sklearn.model_selection.RepeatedStratifiedKFold Colab
sklearn.model_selection.ShuffleSplit Colab
sklearn.model_selection.StratifiedGroupKFold Colab
sklearn.model_selection.StratifiedKFold Colab
sklearn.model_selection.StratifiedShuffleSplit Colab
sklearn.model_selection.TimeSeriesSplit Colab
sklearn.model_selection.TunedThresholdClassifierCV Colab
sklearn.model_selection.ValidationCurveDisplay Colab
sklearn.model_selection.check_cv Colab
sklearn.model_selection.cross_val_predict Colab
sklearn.model_selection.cross_val_score Colab
sklearn.model_selection.cross_validate Colab
sklearn.model_selection.learning_curve Colab
sklearn.model_selection.learning_curve(fit_params) Colab
sklearn.model_selection.permutation_test_score Colab
sklearn.model_selection.permutation_test_score(fit_params) Colab
sklearn.model_selection.train_test_split Colab
sklearn.model_selection.validation_curve Colab
sklearn.model_selection.validation_curve(fit_params) Colab
sklearn.utils.as_float_array(force_all_finite) Colab
sklearn.utils.check_X_y(force_all_finite) Colab
sklearn.utils.check_array(force_all_finite) Colab
sklearn.utils.parallel_backend Colab
sklearn.utils.register_parallel_backend Colab
sklearn.utils.validation.as_float_array(force_all_finite) Colab
sklearn.utils.validation.check_X_y(force_all_finite) Colab
sklearn.utils.validation.check_array(force_all_finite) Colab
sklearn.utils.validation.suppress Colab
statistics.correlation(method) 3.12 3.13 3.14 3.15
statistics.kde 3.13 3.14 3.15
statistics.kde_random 3.13 3.14 3.15
sys.abi_info 3.15
sys.activate_stack_trampoline 3.12 3.13 3.14 3.15
sys.deactivate_stack_trampoline 3.12 3.13 3.14 3.15
sys.get_lazy_imports 3.15
sys.get_lazy_imports_filter 3.15
sys.getunicodeinternedsize 3.12 3.13 3.14 3.15
sys.is_remote_debug_enabled 3.14 3.15
sys.is_stack_trampoline_active 3.12 3.13 3.14 3.15
sys.lazy_modules 3.15
sys.remote_exec 3.14 3.15
sys.set_lazy_imports 3.15
sys.set_lazy_imports_filter 3.15
timeit.Timer.autorange(target_time) 3.15
types.CapsuleType 3.13 3.14 3.15
types.FrameLocalsProxyType 3.15
types.FunctionType(kwdefaults) 3.13 3.14 3.15
types.LambdaType(kwdefaults) 3.13 3.14 3.15
types.LazyImportType 3.15
types.MappingProxyType(mapping) 3.13 3.14 3.15
types.TracebackType(tb_frame) 3.13 3.14 3.15
types.TracebackType(tb_lasti) 3.13 3.14 3.15
types.TracebackType(tb_lineno) 3.13 3.14 3.15
types.TracebackType(tb_next) 3.13 3.14 3.15
types.get_original_bases 3.12 3.13 3.14 3.15
typing.BinaryIO.write(s) 3.11 3.12 3.13 3.14
typing.ByteString 3.11 3.12 3.13 3.14
typing.ForwardRef(owner) 3.14 3.15
typing.IO.read(n) 3.11 3.12 3.13 3.14
typing.IO.readline(limit) 3.11 3.12 3.13 3.14
typing.IO.readlines(hint) 3.11 3.12 3.13 3.14
typing.IO.seek(offset) 3.11 3.12 3.13 3.14
typing.IO.seek(whence) 3.11 3.12 3.13 3.14
typing.IO.truncate(size) 3.11 3.12 3.13 3.14
typing.IO.write(s) 3.11 3.12 3.13 3.14
typing.IO.writelines(lines) 3.11 3.12 3.13 3.14
typing.NoDefault 3.13 3.14 3.15
typing.NoExtraItems 3.15
typing.ParamSpec(bound) 3.11
typing.ParamSpec(contravariant) 3.11
typing.ParamSpec(covariant) 3.11
typing.ParamSpec(name) 3.11
typing.ParamSpec.evaluate_default 3.14 3.15
typing.ParamSpec.has_default 3.13 3.14 3.15
typing.ParamSpecArgs(origin) 3.11
typing.ParamSpecKwargs(origin) 3.11
typing.ReadOnly 3.13 3.14 3.15
typing.TypeAliasType 3.12 3.13 3.14 3.15
typing.TypeAliasType.evaluate_value 3.14 3.15
typing.TypeForm 3.15
typing.TypeIs 3.13 3.14 3.15
typing.TypeVar(bound) 3.11
typing.TypeVar(contravariant) 3.11
typing.TypeVar(covariant) 3.11
typing.TypeVar(name) 3.11
typing.TypeVar.evaluate_bound 3.14 3.15
typing.TypeVar.evaluate_constraints 3.14 3.15
typing.TypeVar.evaluate_default 3.14 3.15
typing.TypeVar.has_default 3.13 3.14 3.15
typing.TypeVarTuple(name) 3.11
typing.TypeVarTuple.evaluate_default 3.14 3.15
typing.TypeVarTuple.has_default 3.13 3.14 3.15
typing.TypedDict(closed) 3.15
typing.TypedDict(extra_items) 3.15
typing.dataclass_transform(frozen_default) 3.12 3.13 3.14 3.15
typing.disjoint_base 3.15
typing.evaluate_forward_ref 3.14 3.15
typing.get_protocol_members 3.13 3.14 3.15
typing.get_type_hints(format) 3.14 3.15
typing.is_protocol 3.13 3.14 3.15
typing.no_type_check_decorator 3.11 3.12 3.13 3.14
typing.override 3.12 3.13 3.14 3.15
warnings.deprecated 3.13 3.14 3.15
warnings.warn(category) 3.11 3.13 3.14 3.15
warnings.warn(message) 3.11 3.13 3.14 3.15
warnings.warn(skip_file_prefixes) 3.13 3.14 3.15
warnings.warn(source) 3.11 3.13 3.14 3.15
warnings.warn(stacklevel) 3.11 3.13 3.14 3.15
"""
