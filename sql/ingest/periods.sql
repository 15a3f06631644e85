{% import "reading/conversions.sql" as convert %}

{% macro cells(path, id, part) %}
-- One row for each row of a part, with its cells as text.
select {{ convert.exact_id(id) }} as id, {{ part }} as part_number, * from read_parquet({{ path | literal }})
{% endmacro %}

{% macro checked(selects, keys, strays, condition, dates) %}
-- One row for each row of the table that meets the condition, with the name of its fault if it has one.
{% macro key(name, type) %}{{ keys[name] if name in keys else "null::" ~ type }}{% endmacro %}
with converted as (
    {% for select in selects %}
    {{ "union all by name" if not loop.first }}
    select * from ({{ select }})
    {% endfor %}
),

-- A condition compares a date with text such as '2026-03-31'.
selected as (
    select *, {% for source in dates %}{{ source }}::varchar as {{ source }}_text, {% endfor %} from converted
),

named as (
    select
        *,
        {{ key("start", "date") }} as start,
        {{ key("end", "date") }} as end_day,
        {{ key("paid_until", "date") }} as paid_until,
        {{ key("fee", "double") }} as fee,
        {{ key("amount", "double") }} as amount,
        {{ key("reason_column", "varchar") }} as reason
    from selected
    where {{ condition or "true" }}
)

select
    *,
    case
        when id is null then 'no_id'
        when start is null then 'no_start'
        {% for name in ("end", "paid_until") if name in strays %}
        when {{ keys[name] }}_stray is not null then 'unreadable_{{ name }}'
        {% endfor %}
        {% if "end" not in keys %}
        when paid_until is null then 'no_paid_until'
        {% endif %}
        when end_day < start then 'early_end'
        when paid_until < start then 'early_paid_until'
    end as fault
from named
{% endmacro %}

{% macro faults(table) %}
-- One row for each fault, and one for the good rows.
select fault, count(*) as count, min(part_number) as part, arg_min(line, (part_number, line)) as line
from {{ table }}
group by fault
order by count desc, fault
{% endmacro %}

{% macro calendar(table, today) %}
-- One row: the table's last days that are not in the future, and how many periods end on the last of them.
with good as (
    select start, end_day, paid_until from {{ table }} where fault is null
),

latest as (
    select
        max(start) filter (start <= {{ today | string | literal }}) as last_start,
        max(end_day) filter (end_day <= {{ today | string | literal }}) as last_end
    from good
)

select
    any_value(last_start) as last_start,
    any_value(last_end) as last_end,
    count(*) filter (end_day = last_end) as ending_last,
    count(*) filter (start <= last_end and (end_day is null or end_day > last_end)) as running_on
from good, latest
{% endmacro %}

{% macro renewals(table) %}
-- One row: how many periods start on the day that another of the customer's ends, and how many a day later.
with ends as (
    select distinct id, least(end_day, paid_until) as day from {{ table }} where fault is null and day > start
),

starts as (
    select distinct id, start from {{ table }} where fault is null
)

select
    (select count(*) from ends semi join starts on starts.id = ends.id and start = day) as same_day,
    (select count(*) from ends semi join starts on starts.id = ends.id and start - 1 = day) as next_day
{% endmacro %}

{% macro periods(table, through, export_day, end_day_counts, sources) %}
-- One row for each period that had started by `through`. It covers the days from `start` until before `stop`.
-- `term_end` is the day after its term. `stop` is null if it had not come by `through`.
{% set last_day = "date " ~ through | string | literal %}
{% set shift = 1 if end_day_counts else 0 %}
with bounds as (
    select
        *,
        -- A term that ends a century from now, such as 9999-12-31, has no end.
        case when paid_until < {{ last_day }} + 36500 then paid_until + {{ shift }} end as term_end,
        case when end_day <= {{ last_day }}{% if export_day %} and end_day < {{ export_day | string | literal }}{% endif %}
            then end_day + {{ shift }} end as ended
    from {{ table }}
    where fault is null and start <= {{ last_day }}
)

select
    id,
    start,
    term_end,
    case when least(ended, term_end) <= {{ last_day }} then least(ended, term_end) end as stop,
    -- Whole ten-thousandths add up exactly, in any order.
    try_cast(10000 * coalesce(fee, amount * 30.4375 / nullif(term_end - start, 0)) as bigint) as revenue,
    reason,
    {% for source in sources %}{{ source }}, {% endfor %}
from bounds
where coalesce(least(ended, term_end) > start, true)
{% endmacro %}

{% macro lifetimes(periods, through, of_customer, share) %}
-- One row for each customer of a sample and each month in which a period of theirs started, with the end
-- of that period or else of the customer's last one.
{% macro month(day) %}12 * year({{ day }}) + month({{ day }}){% endmacro %}
{% set stop = "last_stop" if of_customer else "stop" %}
select
    *,
    {{ month("start") }} as start_month,
    {{ month("coalesce(" ~ stop ~ ", date " ~ through | string | literal ~ ")") }} as last_month,
    {{ stop }} is not null as has_ended,
    least(coalesce(round((term_end - start) / 30.4375), 0), 9999)::integer as term_months
from (
    select
        *,
        case when bool_and(stop is not null) over customer then max(stop) over customer end as last_stop,
        hash(periods) as digest
    from {{ periods }} as periods
    where hash(id) % 1000000 < {{ share * 1000000 }}
    window customer as (partition by id)
)
qualify row_number() over (partition by id, start_month order by start, digest) = 1
{% endmacro %}

{% macro shape(select, start, end) %}
-- One row: whether two columns of dates look like the starts and ends of periods, and of which kind.
with dates as ({{ select }})
select
    coalesce(avg(({{ end }} >= {{ start }})::integer), 0) as in_order,
    count({{ end }}) > 0.98 * count(*) as are_all_filled,
    count(*) filter ({{ end }} = (select max({{ end }}) from dates)) > 0.1 * count(*) as share_one_end
from dates
{% endmacro %}

{% macro expired_terms(periods, through) %}
-- One row: how many terms have run out, and after how many of them the customer started another period.
select count(*) as count, count(*) filter (last_start > start) as followed
from (select start, term_end, max(start) over (partition by id) as last_start from {{ periods }})
where term_end <= {{ through | string | literal }}
{% endmacro %}

{% macro row_ids(periods, sources, min_rows, max_rows) %}
-- One row: for each column, whether the first rows all have different whole numbers in it.
select
    {% for source in sources %}
    count(*) >= {{ min_rows }} and count(distinct {{ source }}) filter ({{ source }} = floor({{ source }})) = count(*) as {{ source }},
    {% endfor %}
from (select * from {{ periods }} limit {{ max_rows }})
{% endmacro %}

{% macro copies(table, sources) %}
-- One row: how many good rows repeat an earlier one in every column.
select count(*) - count(distinct hash(id, {{ sources | join(", ") }})) as count from {{ table }} where fault is null
{% endmacro %}

{% macro without_copies(table, sources) %}
select distinct on (id, {{ sources | join(", ") }}) * from {{ table }} where fault is null
{% endmacro %}
