{% import "reading/conversions.sql" as convert %}
{% from "warehouse/events.sql" import union_of %}

{% macro cells(part, id, fields, formula, decimal) %}
-- One row for each row of a file of contacts that has an id, with its cells as text and its cost as a number.
with cells as (
    select
        line,
        {{ convert.exact_id(id) }} as id,
    {% for name in ("offer", "accepted", "cost") %}
        {{ convert.category(convert.known(convert.tidy(fields[name]), [])) if fields.get(name) else "null::varchar" }} as {{ name }},
    {% endfor %}
    from read_parquet({{ part.path | literal }})
),

digits as (
    select *, {{ convert.digits("cost") }} as cost_digits from cells where id is not null
)

select
    line,
    {{ convert.unescaped("id", formula) }} as id,
    {{ convert.unescaped("offer", formula) }} as offer,
    accepted,
    cost,
    {{ convert.number("cost", "cost_digits", decimal) }} as amount
from digits
{% endmacro %}

{% macro distinct_values(table, column) %}
-- One row for each of the first values of a column, with the line where it first occurs. Of costs, only the invalid ones.
select {{ column }} as text, min(line) as line
from {{ table | identifier }}
where {{ column }} is not null {{ "and not coalesce(amount >= 0 and isfinite(amount), false)" if column == "cost" }}
group by all
order by line
limit 200
{% endmacro %}

{% macro parsed(table, offers, answers, has_cost) %}
-- One row for each row of a file of contacts, with what could be read of it.
{% from "campaign/macros.sql" import by_key %}
select
    id,
    {{ by_key("offer", offers, "null") }}::varchar as offer,
    {{ by_key("accepted", answers, "null") }}::boolean as accepted,
    {{ "amount" if has_cost else "null::double" }} as cost
from {{ table | identifier }}
{% endmacro %}

{% macro merged(ids, parts) %}
-- One row for each contacted id. Of several contacts the costs add up, and an offer that was accepted counts.
select
    ids.id,
    first(offer order by offer is null, accepted desc nulls last, offer) as offer,
    bool_or(accepted) as accepted,
    round(fsum(cost), 6) as cost
from {{ ids | identifier }} as ids
left join ({{ union_of(parts, "*") }}) as contacts on ids.id = contacts.id
group by ids.id
{% endmacro %}
