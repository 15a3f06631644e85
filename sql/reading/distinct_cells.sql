-- One row for each distinct cell of a field, up to a limit, the earliest first. `text` is null where it is missing.
{% import "reading/conversions.sql" as convert %}
{% import "reading/times.sql" as times %}
with cells as (
    select
        {{ times.month_cell(fields, month_zone) if month_zone else fields[0] }} as cell,
        min(line) as line
    from read_parquet({{ path | literal }})
    group by cell
    order by line
    limit {{ limit }}
),

tidied as (
    select
        *,
        {{ convert.tidy("cell") }} as tidy
    from cells
),

prepared as (
    select
        *,
        {{ convert.known("tidy", missing, true) }} as text,
        {{ convert.date_parts("tidy") }} as parts
    from tidied
)

select
    cell,
    text,
    line,
    {{ convert.date("text", "parts", date_format) }} as day,
    strftime(day, '%Y-%m') as month
from prepared
order by line
