{% from "uplift/macros.sql" import own_unit %}

{% macro arms(rows, offer) %}
-- One row for each value of the offer's column, blank too, the commonest first.
select {{ offer }} as value, count(*) as cases, count(label) as known
from ({{ rows }}) as trial
group by value
order by cases desc, value
limit 100
{% endmacro %}

{% macro with_arm(rows, offer) %}
-- One row for each subscriber of a trial. The offer is its `arm`, and never an attribute.
select * replace (null as {{ offer }}), {{ offer }} as arm from ({{ rows }}) as trial
{% endmacro %}

{% macro cases(trials, sources) %}
-- One row for each subscriber of each trial whose arm and outcome are known. A control's offer is null.
{% for trial, rows in trials %}
{{ "union all" if not loop.first }}
select
    {{ ("trial %s " % trial.name) | literal }} || snapshot as snapshot,
    {% if trial.has_ids %}
    id,
    {% else %}
    {{ trial.name | literal }} || md5({{ own_unit(["snapshot", "arm", "label"] + sources) }}) as id,
    {% endif %}
    nullif(arm, {{ trial.control | literal }}) as offer,
    cast(label as integer) as churned,
    count(*) over (partition by snapshot) / count(*) over (partition by snapshot, arm) as weight,
    cast(null as double) as risk,
    {% for source in sources %}
    {{ source }},
    {% endfor %}
from ({{ rows }}) as trial
where arm is not null and label is not null
{% endfor %}
{% endmacro %}

{% macro with_units(cases) %}
-- One row for each case, which is its own unit.
select *, id as unit from ({{ cases }}) as cases
{% endmacro %}

{% macro bands(table, column, bands) %}
-- One row for each draw, arm and value of an attribute, of which a number has a few bands.
select snapshot, offer, band, count(*) as cases
from (
    select
        snapshot,
        offer,
        {% if column.is_numeric %}
        -- Rounding up gives the lowest value a band of its own, however common it is.
        case
            when {{ column.source }} is not null then ceil({{ bands }} * percent_rank() over by_value)
        end as band
        {% else %}
        {{ column.source }} as band
        {% endif %}
    from {{ table | identifier }}
    window by_value as (partition by snapshot order by {{ column.source }})
) as banded
group by snapshot, offer, band
{% endmacro %}
