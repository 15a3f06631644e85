-- One row for each cut, with C4.5's threshold: the largest value of the whole table up to the midpoint.
{% from "tree/macros.sql" import numbers, scan %}
with gaps as (
    select cuts.attribute, cuts.code, cuts.next_code, below.value as below, above.value as above
    from {{ cuts }} as cuts
    join {{ values }} as below on below.attribute = cuts.attribute and below.code = cuts.code
    join {{ values }} as above on above.attribute = cuts.attribute and above.code = cuts.next_code
),

marks as (
    select
        attribute,
        case when (below + above) / 2 = above then below else (below + above) / 2 end + 0.999999e-6 as place,
        code as cut,
        next_code,
        null as code
    from gaps
    union all
    select attribute, value as place, null as cut, null as next_code, code
    from {{ values }}
    where attribute in (select attribute from {{ cuts }})
),

swept as (
    select attribute, cut, next_code, max(code) over (partition by attribute order by place) as code
    from marks
),

-- J48 finds that value by a scan in row order, so a value that is smaller by less than 1e-6 wins if it comes first.
near_values as (
    select swept.*, value, first_position * 32 + step as place
    from swept
    cross join {{ numbers(32, "step") }}
    join {{ values }} as ranks on ranks.attribute = swept.attribute and ranks.code = swept.code - step
    where cut is not null
)

select attribute, cut, next_code, code, {{ scan("place", "value") }}.score as threshold
from near_values
group by attribute, cut, next_code, code
